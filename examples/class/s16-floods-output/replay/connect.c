#include <stdio.h>

#define MAX_TURNS 52000 // more than enough

int main() {
    char arr[8][7] = {"......", "......", "......", "......", "......", "......", "......", "......"};
    int size[8] = {0};
    int way[4][2] = {{1, 0}, {0, 1}, {1, 1}, {-1, 1}};
    FILE *txt = fopen("connect1.txt", "r");

    for (int t = 0; t < MAX_TURNS; t++) {
        char piece = "WB"[t & 1];
        int num;
        if (fscanf(txt, "%d", &num) == 1) {
            arr[num][size[num]] = piece;
            size[num]++;
        }

        // show the board
        for (int h = 5; h > -1; h--) {
            for (int w = 0; w < 8; w++) {
                printf("%c", arr[w][h]);
                if (w == 7) printf("\n"); else printf(" ");
            }
        }

        for (int w = 0; w < 8; w++) for (int h = 0; h < size[w]; h++) for (int k = 0; k < 4; k++) {
            int w2 = w, h2 = h, cnt = 0;
            while (w2 > -1 && w2 < 8 && arr[w2][h2] == piece) {
                if (++cnt == 4) {
                    printf("%s wins: (%d,%d) to (%d,%d)\n", t & 1 ? "Black" : "White", 5 - h, w, 5 - h2, w2);
                    return 0;
                }
                w2 += way[k][0];
                h2 += way[k][1];
            }
        }
    }
    printf("Draw result\n");
    return 0;
}
