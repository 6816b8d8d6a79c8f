/* Replays the Connect Four game in connect1.txt and names the winner. */
#include <stdio.h>

#ifndef DRAW_TEXT
#define DRAW_TEXT "Draw result"
#endif

#define ROWS 6
#define COLUMNS 8
#define EMPTY '.'

/* Four slots in a straight line, given by its two ends. */
struct line {
    int first_row, first_column;
    int last_row, last_column;
};

/* Row 0 is the top row. */
static char board[ROWS][COLUMNS];

static void clear_board(void)
{
    for (int row = 0; row < ROWS; row++) {
        for (int column = 0; column < COLUMNS; column++) {
            board[row][column] = EMPTY;
        }
    }
}

static void print_board(void)
{
    for (int row = 0; row < ROWS; row++) {
        printf("%c", board[row][0]);
        for (int column = 1; column < COLUMNS; column++) {
            printf(" %c", board[row][column]);
        }
        printf("\n");
    }
}

/* The column must have a free slot. */
static void drop(int column, char player)
{
    int row = ROWS - 1;
    while (board[row][column] != EMPTY) {
        row--;
    }
    board[row][column] = player;
}

static int on_board(int row, int column)
{
    return row >= 0 && row < ROWS && column >= 0 && column < COLUMNS;
}

/* Do four of the player's discs start here and follow the step (down, right)?
 * If so, their ends are stored in *win. */
static int four_from(int row, int column, int down, int right, char player, struct line *win)
{
    for (int i = 0; i < 4; i++) {
        int r = row + i * down;
        int c = column + i * right;
        if (!on_board(r, c) || board[r][c] != player) {
            return 0;
        }
    }
    win->first_row = row;
    win->first_column = column;
    win->last_row = row + 3 * down;
    win->last_column = column + 3 * right;
    return 1;
}

/* Both diagonals are followed upwards, so that the lower end comes first. */
static int find_win(char player, struct line *win)
{
    for (int row = 0; row < ROWS; row++) {
        for (int column = 0; column < COLUMNS; column++) {
            if (four_from(row, column, 0, 1, player, win)
                || four_from(row, column, 1, 0, player, win)
                || four_from(row, column, -1, 1, player, win)
                || four_from(row, column, -1, -1, player, win)) {
                return 1;
            }
        }
    }
    return 0;
}

/* Plays until someone wins or the moves run out. Returns the winner, or EMPTY. */
static char replay(FILE *moves, struct line *win)
{
    char player = 'W';
    int column;
    while (fscanf(moves, "%d", &column) == 1) {
        drop(column, player);
        if (find_win(player, win)) {
            return player;
        }
        player = player == 'W' ? 'B' : 'W';
    }
    return EMPTY;
}

int main(void)
{
    FILE *moves = fopen("connect1.txt", "r");
    if (moves == NULL) {
        perror("connect1.txt");
        return 1;
    }

    struct line win;
    clear_board();
    char winner = replay(moves, &win);
    fclose(moves);

    print_board();
    if (winner == EMPTY) {
        printf("%s\n", DRAW_TEXT);
    } else {
        printf("%s wins: (%d,%d) to (%d,%d)\n", winner == 'W' ? "White" : "Black",
               win.first_row, win.first_column, win.last_row, win.last_column);
    }
    return 0;
}
