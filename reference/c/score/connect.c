/* Scores Connect Four positions and plays games, following commands on stdin. */
#include <stdio.h>
#include <string.h>

#ifndef CENTRE_POINTS
#define CENTRE_POINTS 5
#endif
#ifndef SIDE_POINTS
#define SIDE_POINTS 2
#endif
#ifndef PAIR_POINTS
#define PAIR_POINTS 3
#endif
#ifndef TRIPLE_POINTS
#define TRIPLE_POINTS 9
#endif
#ifndef PWP_POINTS
#define PWP_POINTS 20
#endif
#ifndef FOUR_POINTS
#define FOUR_POINTS 1000
#endif
/* 1: a pair counts at each open end. 0: it counts once if either end is open. */
#ifndef PAIR_EACH_END
#define PAIR_EACH_END 1
#endif
/* 1: on a tie both players take the lowest-numbered column. 0: the highest. */
#ifndef TIE_LOWEST
#define TIE_LOWEST 1
#endif

#define COLUMNS 7
#define ROWS 6
#define DIRECTIONS 4
#define EMPTY '.'
#define OFF_BOARD '#'
#define NONE (-1)

/* A column to drop into, and what that drop is worth. */
struct choice {
    int column;
    int value;
};

/* One step along a row, a column, a rising diagonal and a falling diagonal. */
static const int RIGHT[DIRECTIONS] = {1, 0, 1, 1};
static const int UP[DIRECTIONS] = {0, 1, 1, -1};

/* One string a column, from the bottom up. */
static char board[COLUMNS][ROWS + 1];

/* What the input had between the board's strings: a space or a newline. */
static int separator;

static void read_board(void)
{
    scanf("%6s", board[0]);
    separator = getchar();
    for (int column = 1; column < COLUMNS; column++) {
        scanf("%6s", board[column]);
    }
}

static void print_board(void)
{
    printf("%s", board[0]);
    for (int column = 1; column < COLUMNS; column++) {
        printf("%c%s", separator, board[column]);
    }
    printf("\n");
}

static int count(int column, char token)
{
    int total = 0;
    for (int row = 0; row < ROWS; row++) {
        if (board[column][row] == token) {
            total++;
        }
    }
    return total;
}

static int count_all(char token)
{
    int total = 0;
    for (int column = 0; column < COLUMNS; column++) {
        total += count(column, token);
    }
    return total;
}

static int height(int column)
{
    return ROWS - count(column, EMPTY);
}

static void drop(int column, char player)
{
    board[column][height(column)] = player;
}

static void undo_drop(int column)
{
    board[column][height(column) - 1] = EMPTY;
}

/* What lies a number of steps from (column, row). Negative steps go backwards. */
static char look(int column, int row, int direction, int steps)
{
    column += steps * RIGHT[direction];
    row += steps * UP[direction];
    if (column < 0 || column >= COLUMNS || row < 0 || row >= ROWS) {
        return OFF_BOARD;
    }
    return board[column][row];
}

/* The length of the player's run that starts here, or 0 if none does. */
static int run_length(int column, int row, int direction, char player)
{
    if (look(column, row, direction, -1) == player) {
        return 0;
    }
    int length = 0;
    while (look(column, row, direction, length) == player) {
        length++;
    }
    return length;
}

/* Points for the run of two that starts here. */
static int pair_points(int column, int row, int direction)
{
    int before = look(column, row, direction, -1) == EMPTY
                 && look(column, row, direction, -2) == EMPTY;
    int after = look(column, row, direction, 2) == EMPTY
                && look(column, row, direction, 3) == EMPTY;
    return PAIR_POINTS * (PAIR_EACH_END ? before + after : before || after);
}

/* Points for one end of a run of three: the slot that many steps from its start. */
static int triple_points(int column, int row, int direction, int steps)
{
    if (look(column, row, direction, steps) != EMPTY) {
        return 0;
    }
    column += steps * RIGHT[direction];
    row += steps * UP[direction];
    return row == height(column) + 1 ? PWP_POINTS : TRIPLE_POINTS;
}

static int run_points(int column, int row, int direction, char player)
{
    int length = run_length(column, row, direction, player);
    if (length == 2) {
        return pair_points(column, row, direction);
    }
    if (length == 3) {
        return triple_points(column, row, direction, -1) + triple_points(column, row, direction, 3);
    }
    return length >= 4 ? FOUR_POINTS : 0;
}

static int has_majority(int column, char player)
{
    char opponent = player == 'R' ? 'Y' : 'R';
    return count(column, player) > count(column, opponent);
}

static int score(char player)
{
    int total = CENTRE_POINTS * has_majority(3, player)
                + SIDE_POINTS * (has_majority(2, player) + has_majority(4, player));
    for (int column = 0; column < COLUMNS; column++) {
        for (int row = 0; row < ROWS; row++) {
            for (int direction = 0; direction < DIRECTIONS; direction++) {
                total += run_points(column, row, direction, player);
            }
        }
    }
    return total;
}

static int has_won(char player)
{
    for (int column = 0; column < COLUMNS; column++) {
        for (int row = 0; row < ROWS; row++) {
            for (int direction = 0; direction < DIRECTIONS; direction++) {
                if (run_length(column, row, direction, player) >= 4) {
                    return 1;
                }
            }
        }
    }
    return 0;
}

static int game_over(void)
{
    return has_won('R') || has_won('Y') || count_all(EMPTY) == 0;
}

/* Keeps the better of two choices. Columns must be offered from left to right. */
static void consider(struct choice *best, int column, int value)
{
    if (best->column == NONE || value > best->value || (value == best->value && !TIE_LOWEST)) {
        best->column = column;
        best->value = value;
    }
}

/* The drop that gives Y the highest score. */
static struct choice best_reply(void)
{
    struct choice best = {.column = NONE};
    for (int column = 0; column < COLUMNS; column++) {
        if (height(column) < ROWS) {
            drop(column, 'Y');
            consider(&best, column, score('Y'));
            undo_drop(column);
        }
    }
    return best;
}

/* Prints both figures for R's drop in this column and returns their difference. */
static int try_column(int column)
{
    drop(column, 'R');
    int red = score('R');
    int yellow = game_over() ? 0 : best_reply().value;
    undo_drop(column);
    printf("%d-%d", red, yellow);
    return red - yellow;
}

static void move_red(void)
{
    struct choice best = {.column = NONE};
    printf("Move %d: scores ", count_all('Y') + 1);
    for (int column = 0; column < COLUMNS; column++) {
        if (column > 0) {
            printf(", ");
        }
        if (height(column) == ROWS) {
            printf("full");
        } else {
            consider(&best, column, try_column(column));
        }
    }
    printf("\nR selects column %d\n", best.column);
    drop(best.column, 'R');
}

static void move_yellow(void)
{
    struct choice best = best_reply();
    printf("Reply score %d\n", best.value);
    printf("Y selects column %d\n", best.column);
    drop(best.column, 'Y');
}

static void play(void)
{
    while (!game_over()) {
        move_red();
        if (!game_over()) {
            move_yellow();
        }
        print_board();
    }
    if (has_won('R')) {
        printf("R wins\n");
    } else if (has_won('Y')) {
        printf("Y wins\n");
    } else {
        printf("Draw\n");
    }
}

int main(void)
{
    char command[8];
    while (scanf("%7s", command) == 1 && strcmp(command, "end") != 0) {
        if (strcmp(command, "score") == 0) {
            char player;
            scanf(" %c", &player);
            read_board();
            print_board();
            printf("Player %c scores %d\n", player, score(player));
        } else {
            read_board();
            print_board();
            play();
        }
    }
    return 0;
}
