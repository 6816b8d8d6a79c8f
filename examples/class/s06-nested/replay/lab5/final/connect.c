// Lab 5
// streak[r][c][d] = how many discs of one colour end at (r,c) going in direction d
#include <stdio.h>
#include <string.h>

const int DR[4] = {1, 1, 1, 0};
const int DC[4] = {-1, 0, 1, 1};

int search(char b[6][16], char *message) {
    int streak[6][8][4] = {0};
    for (int r = 5; r >= 0; r--) {
        for (int c = 7; c >= 0; c--) {
            if (b[r][c * 2] == '.') continue;
            for (int d = 0; d < 4; d++) {
                int pr = r + DR[d], pc = c + DC[d];
                streak[r][c][d] = 1;
                if (pr < 6 && pc >= 0 && pc < 8 && b[pr][pc * 2] == b[r][c * 2])
                    streak[r][c][d] += streak[pr][pc][d];
                if (streak[r][c][d] == 4) {
                    sprintf(message, "%s wins: (%d,%d) to (%d,%d)",
                            b[r][c * 2] == 'W' ? "White" : "Black", r, c, r + DR[d] * 3, c + DC[d] * 3);
                    return 1;
                }
            }
        }
    }
    return 0;
}

int main() {
    char b[6][16], message[80] = "Draw result";
    int next[8] = {5, 5, 5, 5, 5, 5, 5, 5};
    int move, count = 0;
    FILE *in = fopen("connect1.txt", "r");

    for (int r = 0; r < 6; r++) strcpy(b[r], ". . . . . . . .");
    while (!search(b, message) && fscanf(in, "%d", &move) == 1)
        b[next[move]--][move * 2] = count++ % 2 ? 'B' : 'W';

    for (int r = 0; r < 6; r++) puts(b[r]);
    puts(message);
    fclose(in);
    return 0;
}
