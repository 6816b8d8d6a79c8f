// only got the middle columns working
#include <stdio.h>

int main(void) {
    char who, board[64];

    while (scanf(" score %c %63[RY. ]", &who, board) == 2) {
        int points = 0;
        for (int c = 2; c <= 4; c++) {
            int reds = 0, yellows = 0;
            for (char *p = board + c * 7; *p != ' '; p++) {
                reds += *p == 'R';
                yellows += *p == 'Y';
            }
            if (who == 'R' ? reds > yellows : yellows > reds) points += c == 3 ? 5 : 2;
        }
        printf("%s\nPlayer %c scores %d\n", board, who, points);
    }
}
