#include <stdio.h>
#include <stdlib.h>
#include <string.h>

char cols[7][10];

/* M = mine, . = empty, x = anything that is not mine, ^ = empty and one above the next free slot */
struct { const char *shape; int points; } table[] = {
    { "..MMx", 3 }, { "xMM..", 3 },
    { ".MMMx", 9 }, { "xMMM.", 9 },
    { "^MMMx", 11 }, { "xMMM^", 11 },
    { "xMMMM", 1000 }
};

int fits(char symbol, int c, int r, char player)
{
    if (c < 0 || r < 0 || c >= 7 || r >= 6)
        return symbol == 'x';
    switch (symbol)
    {
        case 'M': return cols[c][r] == player;
        case 'x': return cols[c][r] != player;
        case '.': return cols[c][r] == '.';
        default:  return r == (int) strspn(cols[c], "RY") + 1;
    }
}

int matches(const char *shape, int dc, int dr, char player)
{
    int found = 0;
    for (int c = -1; c <= 7; ++c)
    {
        for (int r = -1; r <= 6; ++r)
        {
            int k = 0;
            while (shape[k] && fits(shape[k], c + k * dc, r + k * dr, player))
                ++k;
            found += (k == 5);
        }
    }
    return found;
}

int ahead(const char *s, char player)
{
    int difference = 0;
    for (; *s == 'R' || *s == 'Y'; ++s)
        difference += (*s == player) ? 1 : -1;
    return difference > 0;
}

int main(int argc, char *argv[])
{
    char player;

    /* TODO play */
    while (scanf(" score %c %9s %9s %9s %9s %9s %9s %9s", &player,
                 cols[0], cols[1], cols[2], cols[3], cols[4], cols[5], cols[6]) == 8)
    {
        int sum = 2 * ahead(cols[2], player) + 5 * ahead(cols[3], player) + 2 * ahead(cols[4], player);
        for (int t = 0; t < 7; ++t)
        {
            const char *s = table[t].shape;
            sum += table[t].points * (matches(s, 1, 0, player) + matches(s, 0, 1, player)
                                      + matches(s, 1, 1, player) + matches(s, 1, -1, player));
        }
        printf("%s %s %s %s %s %s %s\n", cols[0], cols[1], cols[2], cols[3], cols[4], cols[5], cols[6]);
        printf("Player %c scores %d\n", player, sum);
    }

    getchar(); /* keep the window open */
    return EXIT_SUCCESS;
}
