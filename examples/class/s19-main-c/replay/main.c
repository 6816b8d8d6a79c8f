#include <stdio.h>
#include <stdlib.h>

typedef struct { int y, x; } Disc;

Disc played[48];
int n_played;

/* even moves are White's and odd moves are Black's; -1 if the slot is empty */
int owner(int y, int x)
{
    for (int i = 0; i < n_played; i++)
        if (played[i].y == y && played[i].x == x)
            return i % 2;
    return -1;
}

void finish(const Disc *a, const Disc *z)
{
    for (int y = 0; y < 6; y++)
        for (int x = 0; x < 8; x++)
            printf("%c%c", ".WB"[owner(y, x) + 1], " \n"[x / 7]);
    if (a)
        printf("%s wins: (%d,%d) to (%d,%d)\n", n_played % 2 ? "White" : "Black", a->y, a->x, z->y, z->x);
    else
        printf("Draw result\n");
    exit(0);
}

int main()
{
    Disc d;
    freopen("connect1.txt", "r", stdin);
    while (scanf("%d", &d.x) == 1) {
        int side = n_played % 2;
        for (d.y = 5; owner(d.y, d.x) >= 0; d.y--)
            ;
        played[n_played++] = d;
        for (Disc *a = played + side; a < played + n_played; a += 2)
            for (Disc *z = played + side; z < a; z += 2) {
                int h = abs(a->y - z->y), w = abs(a->x - z->x);
                if ((h == 0 || h == 3) && (w == 0 || w == 3)
                    && owner((2 * a->y + z->y) / 3, (2 * a->x + z->x) / 3) == side
                    && owner((a->y + 2 * z->y) / 3, (a->x + 2 * z->x) / 3) == side)
                    finish(a, z);
            }
    }
    finish(NULL, NULL);
}
