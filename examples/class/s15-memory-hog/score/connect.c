/* Scoring works. For play I am going to remember every position seen so far. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define BUCKETS 600
#define BUCKET_SIZE (1024 * 1024)

typedef enum { WALL, FREE, OURS, THEIRS } Kind;

char *seen[BUCKETS];
Kind kind[15][14]; /* margin of 4 */
int lowest_free[15];

void prepare_table(void) {
    for (int i = 0; i < BUCKETS; i++) {
        if (seen[i] == NULL) {
            seen[i] = malloc(BUCKET_SIZE);
        }
        memset(seen[i], 0xff, BUCKET_SIZE);
    }
}

int load(char player) {
    int points = 0;
    for (int x = 4; x < 11; x++) {
        char stack[7];
        int balance = 0;
        scanf("%6s", stack);
        printf("%s%s", stack, x == 10 ? "\n" : " ");
        for (int y = 9; y >= 4; y--) {
            kind[x][y] = stack[y - 4] == '.' ? FREE : stack[y - 4] == player ? OURS : THEIRS;
            balance += (kind[x][y] == OURS) - (kind[x][y] == THEIRS);
            if (kind[x][y] == FREE) {
                lowest_free[x] = y;
            }
        }
        if (balance > 0 && abs(x - 7) <= 1) {
            points += 5 - 3 * abs(x - 7);
        }
    }
    return points;
}

int direction(int u, int v) {
#define K(n) kind[x + (n) * u][y + (n) * v]
    int points = 0;
    for (int x = 4; x < 11; x++) {
        for (int y = 4; y < 10; y++) {
            if (K(-1) == OURS || K(0) != OURS || K(1) != OURS) {
                continue;
            } else if (K(2) != OURS) {
                points += 3 * (K(-1) == FREE && K(-2) == FREE) + 3 * (K(2) == FREE && K(3) == FREE);
            } else if (K(3) != OURS) {
                points += (K(-1) == FREE) * (y - v == lowest_free[x - u] + 1 ? 20 : 9);
                points += (K(3) == FREE) * (y + 3 * v == lowest_free[x + 3 * u] + 1 ? 20 : 9);
            } else {
                points += 1000;
            }
        }
    }
    return points;
}

int main(void) {
    char verb[8], player;
    while (scanf("%7s", verb) == 1 && strcmp("end", verb)) {
        if (strcmp("play", verb) == 0) {
            load('R');
            prepare_table();
            /* the search goes here */
        } else {
            scanf(" %c", &player);
            int points = load(player);
            points += direction(0, 1) + direction(1, -1) + direction(1, 0) + direction(1, 1);
            printf("Player %c scores %d\n", player, points);
        }
    }
    return 0;
}
