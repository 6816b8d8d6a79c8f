// run with: ./connect < connect1.txt
#include <stdio.h>

int main(void) {
    // when[r][c] is the number of the move that filled the slot, odd = white
    int when[6][8] = {{0}}, depth[8] = {0};
    int moves = 0, c, from = -1, to = -1;

    while (from < 0 && scanf("%d", &c) == 1) {
        when[5 - depth[c]++][c] = ++moves;
        // try every two slots as the ends
        for (int p = 0; p < 48; p++) {
            for (int q = p + 1; q < 48; q++) {
                int down = q / 8 - p / 8, across = q % 8 - p % 8, hits = 0;
                if (down % 3 || across % 3 || across * across > 9) continue;
                for (int s = p; s <= q; s += (q - p) / 3)
                    if (when[s / 8][s % 8] && (moves - when[s / 8][s % 8]) % 2 == 0) hits++;
                if (hits == 4) from = p, to = q;
            }
        }
    }

    for (int r = 0; r < 6; r++) {
        const char *gap = "";
        for (c = 0; c < 8; c++, gap = " ")
            printf("%s%s", gap, !when[r][c] ? "." : when[r][c] & 1 ? "W" : "B");
        puts("");
    }
    if (from < 0) puts("Draw result");
    else printf("%s wins: (%d,%d) to (%d,%d)\n", moves & 1 ? "White" : "Black", from / 8, from % 8, to / 8, to % 8);
}
