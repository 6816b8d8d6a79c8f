#include <stdio.h>
#include <string.h>

/* Column c starts at 16 + 7c, just as in the input line. Zeros all round. */
#define FIRST 16
#define LAST (FIRST + 48)
#define WIN 1000

char cells[FIRST + 80];
const int strides[] = { 1, 6, 7, 8 };

char *free_slot(int c)
{
    return memchr(cells + FIRST + 7 * c, '.', 6);
}

int occurrences(const char *p, int n, char token)
{
    return n == 0 ? 0 : (*p == token) + occurrences(p + 1, n - 1, token);
}

int end_value(char *p, int stride, int size)
{
    if (*p != '.' || size < 2)
        return 0;
    if (size == 2)
        return 3 * (p[stride] == '.');
    return p[-1] == '.' && p[-2] != '.' ? 20 : 9;
}

int evaluate(char token)
{
    int value = 0;
    for (char *p = cells + FIRST + 14; p <= cells + FIRST + 28; p += 7)
        if (occurrences(p, 6, token) > occurrences(p, 6, token ^ 'R' ^ 'Y'))
            value += p == cells + FIRST + 21 ? 5 : 2;
    for (const int *s = strides; s < strides + 4; s++)
        for (char *p = cells + FIRST; p < cells + LAST; p++)
            if (*p == token && p[-*s] != token) {
                char *q = p;
                while (*q == token)
                    q += *s;
                int size = (q - p) / *s;
                value += size > 3 ? WIN : end_value(p - *s, -*s, size) + end_value(q, *s, size);
            }
    return value;
}

int finished(void)
{
    return evaluate('R') >= WIN || evaluate('Y') >= WIN || !strchr(cells + FIRST, '.');
}

/* Fills own[] and next[] for each column and returns the best column. */
int think(char token, int own[7], int next[7])
{
    int best = -1;
    for (int c = 0; c < 7; c++) {
        char *p = free_slot(c);
        if (!p)
            continue;
        *p = token;
        own[c] = evaluate(token);
        next[c] = 0;
        if (token == 'R' && !finished()) {
            int a[7], b[7];
            next[c] = a[think('Y', a, b)];
        }
        *p = '.';
        if (best == -1 || own[c] - next[c] > own[best] - next[best])
            best = c;
    }
    return best;
}

void turn(char token)
{
    int own[7], next[7], choice = think(token, own, next);
    if (token == 'Y') {
        printf("Reply score %d\n", own[choice]);
    } else {
        printf("Move %d: scores ", 1 + occurrences(cells + FIRST, 48, 'Y'));
        for (int c = 0; c < 7; c++)
            if (free_slot(c))
                printf("%d-%d%s ", own[c], next[c], c < 6 ? "," : "");
            else
                printf("full%s ", c < 6 ? "," : "");
        printf("\n");
    }
    printf("%c selects column %d\n", token, choice);
    *free_slot(choice) = token;
}

int main(void)
{
    char request[32];
    while (fgets(request, 32, stdin) && request[0] != 'e') {
        scanf("%48c ", cells + FIRST);
        puts(cells + FIRST);
        if (request[0] == 's') {
            printf("Player %c scores %d\n", request[6], evaluate(request[6]));
            continue;
        }
        while (!finished()) {
            turn('R');
            if (!finished())
                turn('Y');
            puts(cells + FIRST);
        }
        puts(evaluate('R') >= WIN ? "R wins" : evaluate('Y') >= WIN ? "Y wins" : "Draw");
    }
    return 0;
}
