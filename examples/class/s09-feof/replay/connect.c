#include <stdio.h>

int b[8][6]; // b[column][level], level 0 is the bottom. 1 white, 2 black
int ans[4];

int get(int x, int y) {
    if (x < 0 || x >= 8) return -1;
    if (y < 0 || y >= 6) return -1;
    return b[x][y];
}

int test(int x, int y, int dx, int dy) {
    // slide a window of 4 over the new disc
    for (int s = -3; s <= 0; s++) {
        int ok = 1;
        for (int k = s; k < s + 4; k++)
            ok &= get(x + k * dx, y + k * dy) == b[x][y];
        if (ok) {
            ans[0] = 5 - (y + s * dy);
            ans[1] = x + s * dx;
            ans[2] = ans[0] - 3 * dy;
            ans[3] = ans[1] + 3 * dx;
            return b[x][y];
        }
    }
    return 0;
}

int main() {
    FILE *f = fopen("connect1.txt", "r");
    int x = 0, turn = 1, w = 0;

    while (!feof(f) && !w) {
        fscanf(f, "%d", &x);
        int y = 0;
        while (get(x, y) > 0) y++;
        if (y == 6) continue;
        b[x][y] = turn;
        turn = 3 - turn;
        w = test(x, y, 1, 0);
        if (!w) w = test(x, y, 0, 1);
        if (!w) w = test(x, y, 1, 1);
        if (!w) w = test(x, y, 1, -1);
    }

    for (int y = 5; y >= 0; y--)
        for (x = 0; x < 8; x++)
            printf(x == 7 ? "%c\n" : "%c ", ".WB"[b[x][y]]);
    switch (w) {
    case 0: printf("Draw result\n"); return 0;
    case 1: printf("White"); break;
    case 2: printf("Black"); break;
    }
    printf(" wins: (%d,%d) to (%d,%d)\n", ans[0], ans[1], ans[2], ans[3]);
    return 0;
}
