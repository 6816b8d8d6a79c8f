/* Step 1: read. Step 2: from every slot, look all eight ways. No play. */
#include <stdio.h>
#include <string.h>

/* the real board is [5..11][5..10], the rest is wall */
char grid[17][16];

int around(int a, int b, char token)
{
    int p, q, total = 0;

    for (p = -1; p <= 1; p++) {
        for (q = -1; q <= 1; q++) {
            int len = 0;
            while (grid[a + p * (len + 1)][b + q * (len + 1)] == token) {
                len = len + 1;
            }
            if (len >= 4 && p * 3 + q > 0) {
                total = total + 1000;
            } else if (len == 3 && grid[a][b] == '.') {
                total = total + 9;
            } else if (len == 2 && grid[a][b] == '.' && grid[a - p][b - q] == '.') {
                total = total + 3;
            }
        }
    }
    return total;
}

int main(void)
{
    char order[12], token;
    int a, b;

    while (scanf("%11s %c", order, &token) == 2 && strcmp(order, "score") == 0) {
        int total = 0;

        for (a = 5; a <= 11; a++) {
            scanf("%6s", &grid[a][5]);
            fputs(&grid[a][5], stdout);
            putchar(a == 11 ? '\n' : ' ');
        }
        for (a = 4; a <= 12; a++) {
            int good = 0, bad = 0;
            for (b = 4; b <= 11; b++) {
                if (grid[a][b] == token) {
                    good = good + 1;
                } else {
                    bad = bad + (grid[a][b] > '.');
                    total = total + around(a, b, token);
                }
            }
            if (good > bad && a >= 7 && a <= 9)
                total = total + (a == 8 ? 5 : 2);
        }
        printf("Player %c scores %d\n", token, total);
    }
    return 0;
}
