// Lab 6 (first half)
// Walk along every line of the board, keeping the current streak.
#include <stdio.h>
#include <string.h>

char b[7][8];

int walk(int c, int r, int dc, int dr, char p) {
    char line[12] = "##########";
    int bonus[12] = {0}, n = 2, streak = 0, result = 0;
    for (; c < 7 && r >= 0 && r < 6; c += dc, r += dr, n++) {
        line[n] = b[c][r];
        bonus[n] = strchr(b[c], '.') == &b[c][r] - (r > 0) && r > 0 ? 20 : 9;
    }
    for (int i = 2; i <= n; i++) {
        if (line[i] == p) {
            streak++;
            continue;
        }
        if (streak > 3) result += 1000;
        if (streak == 3 && line[i] == '.') result += bonus[i];
        if (streak == 3 && line[i - 4] == '.') result += bonus[i - 4];
        if (streak == 2 && !strncmp(line + i, "..", 2)) result += 3;
        if (streak == 2 && !strncmp(line + i - 4, "..", 2)) result += 3;
        streak = 0;
    }
    return result;
}

int main() {
    char word[20], p[20];
    while (scanf("%19s", word) == 1) {
        if (strcmp(word, "end") == 0) break;
        if (strcmp(word, "score") != 0) continue;
        scanf("%19s", p);
        for (int c = 0; c < 7; c++) {
            scanf("%7s", b[c]);
            printf(c ? " %s" : "%s", b[c]);
        }

        int result = 0, mine[7] = {0}, used[7] = {0};
        for (int r = 0; r < 6; r++)
            result += walk(0, r, 1, 0, *p) + walk(0, r, 1, 1, *p) + walk(0, r, 1, -1, *p);
        for (int c = 0; c < 7; c++) {
            result += walk(c, 0, 0, 1, *p);
            if (c > 0) result += walk(c, 0, 1, 1, *p) + walk(c, 5, 1, -1, *p);
            for (int r = 0; r < 6; r++) mine[c] += b[c][r] == *p, used[c] += b[c][r] != '.';
        }
        if (mine[2] > used[2] / 2) result += 2;
        if (mine[3] > used[3] / 2) result += 5;
        if (mine[4] > used[4] / 2) result += 2;
        printf("\nPlayer %s scores %d\n", p, result);
    }
    return 0;
}
