#include <stdio.h>

struct state {
    char slot[6][8];
    char winner;
    int r1, c1, r2, c2;
};

/* walks from (*r,*c) over discs of the same colour, at most max steps */
int extend(struct state *s, int *r, int *c, int dr, int dc, int max)
{
    int steps;
    for (steps = 0; steps < max; steps++) {
        unsigned nr = *r + dr, nc = *c + dc;
        if (nr > 5 || nc > 7 || s->slot[nr][nc] != s->slot[*r][*c])
            break;
        *r = nr;
        *c = nc;
    }
    return steps;
}

void try_direction(struct state *s, int r, int c, int dr, int dc)
{
    if (s->winner)
        return;
    s->r1 = s->r2 = r;
    s->c1 = s->c2 = c;
    int missing = 3 - extend(s, &s->r2, &s->c2, dr, dc, 3);
    if (extend(s, &s->r1, &s->c1, -dr, -dc, missing) == missing)
        s->winner = s->slot[r][c];
}

void make_move(struct state *s, int c, char disc)
{
    int r = 0;
    while (r < 5 && !s->slot[r + 1][c])
        r++;
    s->slot[r][c] = disc;
    try_direction(s, r, c, 1, 0);
    for (int dr = -1; dr <= 1; dr++)
        try_direction(s, r, c, dr, 1);
}

int main(void)
{
    static struct state s;
    FILE *fin = fopen("connect1.txt", "r");
    int white, black, got;

    do {
        got = fscanf(fin, "%d %d", &white, &black);
        if (got >= 1)
            make_move(&s, white, 'W');
        if (got == 2 && !s.winner)
            make_move(&s, black, 'B');
    } while (got == 2 && !s.winner);

    for (int r = 0; r < 6; r++) {
        for (int c = 0; c < 8; c++)
            printf("%c ", s.slot[r][c] ? s.slot[r][c] : '.');
        printf("\n");
    }
    if (s.winner)
        printf("%s wins: (%d,%d) to (%d,%d)\n", s.winner == 'W' ? "White" : "Black", s.r1, s.c1, s.r2, s.c2);
    else
        printf("Draw result\n");
    return 0;
}
