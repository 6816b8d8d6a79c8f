// Style: the seven column strings as read; finds the start of each run with a direction table, then looks at both ends.
// pair: M_CENTRE_MISSING M_NO_VERTICAL
// pair: M_PWP_AS_TRIPLE M_TRAILING_SPACES
// pair: M_PAIR_MISVALUED M_NO_PLAY
#include <stdio.h>
#include <string.h>

#ifdef M_CENTRE_MISVALUED
#define CENTRE 4
#else
#define CENTRE 5
#endif
#ifdef M_SIDE_MISVALUED
#define SIDE 3
#else
#define SIDE 2
#endif
#ifdef M_PAIR_MISVALUED
#define PAIR 2
#else
#define PAIR 3
#endif
#ifdef M_TRIPLE_MISVALUED
#define TRIPLE 10
#else
#define TRIPLE 9
#endif
#ifdef M_PWP_MISVALUED
#define PWP 25
#else
#define PWP 20
#endif
#ifdef M_FOUR_MISVALUED
#define FOUR 100
#else
#define FOUR 1000
#endif

#ifdef M_CRLF
#define NL "\r\n"
#else
#define NL "\n"
#endif

char board[7][7];

// {column step, row step}; row 0 is the bottom
int dirs[][2] = {
#ifndef M_NO_HORIZONTAL
    {1, 0},
#endif
#ifndef M_NO_VERTICAL
    {0, 1},
#endif
#if !defined(M_NO_RISING) && !defined(M_NO_DIAGONALS)
    {1, 1},
#endif
#if !defined(M_NO_FALLING) && !defined(M_NO_DIAGONALS)
    {1, -1},
#endif
};
int ndirs = sizeof(dirs) / sizeof(dirs[0]);

char at(int c, int r)
{
    if (c < 0 || c > 6 || r < 0 || r > 5)
        return '#';
    return board[c][r];
}

int tokens(int c, char p)
{
    int r, n = 0;

    for (r = 0; r < 6; r++)
        if (board[c][r] == p)
            n++;
    return n;
}

int height(int c)
{
    return 6 - tokens(c, '.');
}

int leads(int c, char p)
{
#ifdef M_UNLISTED_TIED_COLUMN_SCORES
    return tokens(c, p) >= tokens(c, p == 'R' ? 'Y' : 'R');
#else
    return tokens(c, p) > tokens(c, p == 'R' ? 'Y' : 'R');
#endif
}

int runLength(int c, int r, int dc, int dr, char p)
{
    int len = 0;

    while (at(c + len * dc, r + len * dr) == p)
        len++;
    return len;
}

// (c, r) is the slot just past the end of a run
int endPoints(int c, int r, int dc, int dr, int len, char p)
{
    (void)p;
    if (at(c, r) != '.')
        return 0;
#ifdef M_GAPPED_TRIPLES
    if (len == 2 && at(c + dc, r + dr) == p)
        len = 3;
#endif
#ifndef M_PAIR_MISSING
#ifdef M_UNLISTED_PAIR_NEEDS_ONE_SLOT
    if (len == 2)
#else
    if (len == 2 && at(c + dc, r + dr) == '.')
#endif
        return PAIR;
#endif
#ifndef M_PWP_AS_TRIPLE
    if (len == 3 && r == height(c) + 1)
#ifdef M_PWP_MISSING
        return 0; // PWP still to do
#else
        return PWP;
#endif
#endif
#ifndef M_TRIPLE_MISSING
    if (len == 3)
        return TRIPLE;
#endif
    return 0;
}

int score(char p)
{
    int c, r, d, total = 0;

#ifndef M_CENTRE_MISSING
    if (leads(3, p))
        total += CENTRE;
#endif
#ifdef M_EVERY_COLUMN_MAJORITY
    for (c = 0; c < 7; c++)
        if (c != 3 && leads(c, p))
            total += SIDE;
#elif !defined(M_SIDE_MISSING)
    if (leads(2, p))
        total += SIDE;
    if (leads(4, p))
        total += SIDE;
#endif

    for (c = 0; c < 7; c++) {
        for (r = 0; r < 6; r++) {
            for (d = 0; d < ndirs; d++) {
                int dc = dirs[d][0], dr = dirs[d][1];
                int len;

                if (board[c][r] != p || at(c - dc, r - dr) == p)
                    continue;
                len = runLength(c, r, dc, dr, p);
#ifndef M_FOUR_MISSING
                if (len >= 4)
                    total += FOUR;
#endif
                total += endPoints(c + len * dc, r + len * dr, dc, dr, len, p);
#ifndef M_ONE_END_ONLY
                total += endPoints(c - dc, r - dr, -dc, -dr, len, p);
#endif
            }
        }
    }
    return total;
}

int hasFour(char p)
{
    int c, r, d;

    for (c = 0; c < 7; c++)
        for (r = 0; r < 6; r++)
            for (d = 0; d < ndirs; d++)
                if (runLength(c, r, dirs[d][0], dirs[d][1], p) >= 4)
                    return 1;
    return 0;
}

int isFull(void)
{
    int c;

    for (c = 0; c < 7; c++)
        if (height(c) < 6)
            return 0;
    return 1;
}

void drop(int c, char p)
{
    board[c][height(c)] = p;
}

void undo(int c)
{
    board[c][height(c) - 1] = '.';
}

void printBoard(void)
{
    int c;

    for (c = 0; c < 7; c++)
#ifdef M_TRAILING_SPACES
        printf("%s ", board[c]);
#else
        printf(c == 0 ? "%s" : " %s", board[c]);
#endif
    printf(NL);
}

int bestReply(int *column)
{
    int c, s, best = -1;

    for (c = 0; c < 7; c++) {
        if (height(c) == 6)
            continue;
        drop(c, 'Y');
        s = score('Y');
        undo(c);
#ifdef M_OTHER_TIE_BREAK
        if (s >= best) {
#else
        if (s > best) {
#endif
            best = s;
            *column = c;
        }
    }
    return best;
}

// Plays to the end and returns the last line.
const char *play(void)
{
    int move = 1;

#ifndef M_UNLISTED_MOVE_COUNT_RESTARTS
    for (int c = 0; c < 7; c++)
        move += tokens(c, 'Y');
#endif

    while (1) {
        int best = -1000000, choice = 0, reply = 0;

        printf("Move %d: scores ", move++);
        for (int c = 0; c < 7; c++) {
            int red, yellow = 0;

            if (c > 0)
                printf(", ");
            if (height(c) == 6) {
                printf("full");
                continue;
            }
            drop(c, 'R');
            red = score('R');
            if (!hasFour('R') && !isFull())
                yellow = bestReply(&reply);
            undo(c);
            printf("%d-%d", red, yellow);
#ifdef M_OTHER_TIE_BREAK
            if (red - yellow >= best) {
#else
            if (red - yellow > best) {
#endif
                best = red - yellow;
                choice = c;
            }
        }
        printf(NL "R selects column %d" NL, choice);
        drop(choice, 'R');
        if (!hasFour('R') && !isFull()) {
            printf("Reply score %d" NL, bestReply(&reply));
            printf("Y selects column %d" NL, reply);
            drop(reply, 'Y');
        }
        printBoard();
        if (hasFour('R'))
            return "R wins";
        if (hasFour('Y'))
            return "Y wins";
        if (isFull())
            return "Draw";
    }
}

int main(void)
{
    char command[20], player = 'R';
    int c;
#ifdef M_NO_LAST_NEWLINE
    int first = 1;
#endif

    while (scanf("%19s", command) == 1 && strcmp(command, "end") != 0) {
#ifdef M_NO_LAST_NEWLINE
        if (!first)
            printf(NL);
        first = 0;
#endif
        if (strcmp(command, "score") == 0)
            scanf(" %c", &player);
        for (c = 0; c < 7; c++)
            scanf("%6s", board[c]);
#ifdef M_EXTRA_TEXT
        printf("DEBUG command=%s" NL, command);
#endif
        printBoard();

        if (strcmp(command, "score") == 0) {
#ifdef M_WRONG_PLAYER
            int points = score('R');
#else
            int points = score(player);
#endif
#ifdef M_LETTER_CASE
            printf("player %c scores %d", player, points);
#else
            printf("Player %c scores %d", player, points);
#endif
        } else {
#ifdef M_NO_PLAY
            continue;
#else
            printf("%s", play());
#endif
        }
#ifndef M_NO_LAST_NEWLINE
        printf(NL);
#endif
#ifdef M_FIRST_BOARD_ONLY
        return 0;
#endif
    }
    return 0;
}
