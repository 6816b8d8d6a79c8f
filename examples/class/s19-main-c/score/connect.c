#include <stdio.h>
#include <string.h>

typedef char Position[7][7];

/* Looks at every four slots in a line and counts what is in them. */
int windows(Position pos, char side)
{
    static const int by_count[5] = { 0, 0, 3, 9, 1000 };
    int sum = 0;
    for (int a = 0; a < 42; a++)
        for (int z = a + 1; z < 42; z++) {
            int w = z / 6 - a / 6, h = z % 6 - a % 6, have = 0, blank = 0;
            if ((w != 0 && w != 3) || h % 3 != 0)
                continue;
            for (int i = 0; i <= 3; i++) {
                char t = pos[a / 6 + i * w / 3][a % 6 + i * h / 3];
                have += t == side;
                blank += t == '.';
            }
            if (have + blank == 4)
                sum += by_count[have];
        }
    return sum;
}

int column(const char *s, char side, int prize)
{
    size_t have = 0;
    for (const char *t = strchr(s, side); t; t = strchr(t + 1, side))
        have++;
    return have + have > strspn(s, "YR") ? prize : 0;
}

int main()
{
    char token[16];
    Position pos;
    while (scanf("%15s", token) == 1 && strcmp(token, "end"))
        if (strlen(token) == 1) {
            for (int x = 0; x < 7; x++) {
                scanf("%6s", pos[x]);
                printf("%s%c", pos[x], " \n"[x / 6]);
            }
            printf("Player %s scores %d\n", token, windows(pos, *token)
                   + column(pos[2], *token, 2) + column(pos[3], *token, 5) + column(pos[4], *token, 2));
        }
    return 0;
}
