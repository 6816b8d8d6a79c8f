/*
 * Connect Four scoring and play.
 * A move is tried on a copy of the board, so it never needs undoing.
 */
#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

enum { WIDTH = 7, HEIGHT = 6 };
enum { CENTRE = 5, SIDE = 2, PAIR = 3, TRIPLE = 9, PWP = 20, FOUR = 1000 };

typedef struct {
    char column[WIDTH][HEIGHT + 1];
} Board;

typedef struct {
    int points;
    bool won;
} Rating;

static int top(const Board *board, int x)
{
    return (int)strcspn(board->column[x], ".");
}

static bool is(const Board *board, int x, int y, char what)
{
    return 0 <= x && x < WIDTH && 0 <= y && y < HEIGHT && board->column[x][y] == what;
}

static int tally(const Board *board, int from, int to, char what)
{
    int n = 0;
    for (int x = from; x <= to; x++)
        for (int y = 0; y < HEIGHT; y++)
            n += is(board, x, y, what);
    return n;
}

/* (x,y) is the slot just past a run's end, and (dx,dy) points away from the run. */
static int rate_end(const Board *board, int length, int x, int y, int dx, int dy)
{
    if (!is(board, x, y, '.'))
        return 0;
    if (length == 3)
        return y - top(board, x) == 1 ? PWP : TRIPLE;
    return length == 2 && is(board, x + dx, y + dy, '.') ? PAIR : 0;
}

static Rating rate(const Board *board, char me)
{
    static const int steps[4][2] = {{1, 0}, {0, 1}, {1, 1}, {1, -1}};
    Rating rating = {0, false};

    for (int x = 2; x <= 4; x++)
        if (2 * tally(board, x, x, me) > top(board, x))
            rating.points += x == 3 ? CENTRE : SIDE;

    for (int slot = 0; slot < WIDTH * HEIGHT; slot++) {
        int x = slot / HEIGHT, y = slot % HEIGHT;
        for (int i = 0; i < 4; i++) {
            int dx = steps[i][0], dy = steps[i][1], n = 0;
            if (is(board, x - dx, y - dy, me))
                continue;
            while (is(board, x + n * dx, y + n * dy, me))
                n++;
            if (n >= 4) {
                rating.points += FOUR;
                rating.won = true;
            }
            rating.points += rate_end(board, n, x - dx, y - dy, -dx, -dy);
            rating.points += rate_end(board, n, x + n * dx, y + n * dy, dx, dy);
        }
    }
    return rating;
}

static Board after(const Board *board, int x, char who)
{
    Board copy = *board;
    copy.column[x][top(board, x)] = who;
    return copy;
}

/* The closing line, or NULL while the game goes on. */
static const char *outcome(const Board *board)
{
    if (rate(board, 'R').won)
        return "R wins";
    if (rate(board, 'Y').won)
        return "Y wins";
    return tally(board, 0, WIDTH - 1, '.') ? NULL : "Draw";
}

static int reply(const Board *board, int *where)
{
    int best = -1;
    for (int x = 0; x < WIDTH; x++) {
        if (top(board, x) == HEIGHT)
            continue;
        Board next = after(board, x, 'Y');
        int points = rate(&next, 'Y').points;
        if (points > best) {
            best = points;
            *where = x;
        }
    }
    return best;
}

static void show(const Board *board)
{
    for (int x = 0; x < WIDTH; x++)
        printf("%s%c", board->column[x], x + 1 < WIDTH ? ' ' : '\n');
}

static void play_round(Board *board)
{
    int best = INT_MIN, chosen = 0, answer = 0;

    printf("Move %d: scores", tally(board, 0, WIDTH - 1, 'Y') + 1);
    for (int x = 0; x < WIDTH; x++) {
        fputs(x ? ", " : " ", stdout);
        if (top(board, x) == HEIGHT) {
            fputs("full", stdout);
            continue;
        }
        Board next = after(board, x, 'R');
        int mine = rate(&next, 'R').points;
        int theirs = outcome(&next) ? 0 : reply(&next, &answer);
        printf("%d-%d", mine, theirs);
        if (mine - theirs > best) {
            best = mine - theirs;
            chosen = x;
        }
    }
    printf("\nR selects column %d\n", chosen);
    *board = after(board, chosen, 'R');
    if (outcome(board))
        return;

    printf("Reply score %d\n", reply(board, &answer));
    printf("Y selects column %d\n", answer);
    *board = after(board, answer, 'Y');
}

int main(void)
{
    char word[16], who[2] = "R";
    Board board;

    while (scanf("%15s", word) == 1 && strcmp(word, "end")) {
        bool playing = !strcmp(word, "play");
        if (!playing)
            scanf("%1s", who);
        for (int x = 0; x < WIDTH; x++)
            scanf("%6s", board.column[x]);
        show(&board);

        if (playing) {
            while (!outcome(&board)) {
                play_round(&board);
                show(&board);
            }
            puts(outcome(&board));
        } else {
            printf("Player %s scores %d\n", who, rate(&board, who[0]).points);
        }
    }
    return 0;
}
