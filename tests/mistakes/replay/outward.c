// Style: small functions and a point struct; counts outwards from the last disc, both ways along each direction.
// pair: M_ONLY_ENDS_AT_LAST_DISC M_NO_LAST_NEWLINE
// pair: M_NO_FALLING M_COORDINATES_ONE_BASED
// pair: M_BLACK_FIRST M_UPSIDE_DOWN
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

#define HEIGHT 6
#ifdef M_SEVEN_COLUMNS
#define WIDTH 7
#else
#define WIDTH 8
#endif
#ifdef M_THREE_WINS
#define NEEDED 3
#else
#define NEEDED 4
#endif

typedef struct {
    int row;
    int col;
} point;

void end_line(void) {
#ifdef M_CRLF
    putchar('\r');
#endif
    putchar('\n');
}

bool inside(int row, int col) {
#ifdef M_MISSES_TOP_EDGE
    return row > 0 && row < HEIGHT && col >= 0 && col < WIDTH;
#elif defined(M_MISSES_BOTTOM_EDGE)
    return row >= 0 && row < HEIGHT - 1 && col >= 0 && col < WIDTH;
#elif defined(M_MISSES_LEFT_EDGE)
    return row >= 0 && row < HEIGHT && col > 0 && col < WIDTH;
#elif defined(M_MISSES_RIGHT_EDGE)
    return row >= 0 && row < HEIGHT && col >= 0 && col < WIDTH - 1;
#else
    return row >= 0 && row < HEIGHT && col >= 0 && col < WIDTH;
#endif
}

// How many more discs of the same colour lie beyond p in one direction.
int count_from(char grid[HEIGHT][WIDTH], point p, int dr, int dc) {
    int n = 0;
    int row = p.row + dr;
    int col = p.col + dc;
    while (inside(row, col) && grid[row][col] == grid[p.row][p.col]) {
        n++;
        row += dr;
        col += dc;
    }
    return n;
}

bool line_through(char grid[HEIGHT][WIDTH], point p, int dr, int dc, point *from, point *to) {
    int behind = count_from(grid, p, -dr, -dc);
    int ahead = count_from(grid, p, dr, dc);

#ifdef M_ONLY_ENDS_AT_LAST_DISC
    if (ahead >= NEEDED - 1) {
        behind = 0;
    } else if (behind >= NEEDED - 1) {
        behind = NEEDED - 1;
    } else {
        return false;
    }
#elif defined(M_UNLISTED_LAST_DISC_NOT_COUNTED)
    if (behind + ahead < NEEDED) {
        return false;
    }
#else
    if (behind + 1 + ahead < NEEDED) {
        return false;
    }
#endif

#ifdef M_UNLISTED_LINE_STARTS_AT_LAST_DISC
    *from = p;
#else
    from->row = p.row - behind * dr;
    from->col = p.col - behind * dc;
#endif
#if defined(M_ENDS_OF_LONG_LINE) || defined(M_THREE_WINS)
    to->row = p.row + ahead * dr;
    to->col = p.col + ahead * dc;
#else
    to->row = from->row + (NEEDED - 1) * dr;
    to->col = from->col + (NEEDED - 1) * dc;
#endif
    return true;
}

bool wins(char grid[HEIGHT][WIDTH], point p, point *from, point *to) {
#ifndef M_NO_HORIZONTAL
    if (line_through(grid, p, 0, 1, from, to)) return true;
#endif
#ifndef M_NO_VERTICAL
    if (line_through(grid, p, 1, 0, from, to)) return true;
#endif
#ifndef M_NO_DIAGONALS
#ifdef M_NO_FALLING
    if (line_through(grid, p, 1, -1, from, to)) return true;
#else
    if (line_through(grid, p, 1, 1, from, to)) return true;
#endif
#ifdef M_NO_RISING
    if (line_through(grid, p, -1, -1, from, to)) return true;
#else
    if (line_through(grid, p, -1, 1, from, to)) return true;
#endif
#endif
    return false;
}

// The row where a disc would land, or -1 if it cannot go there.
int landing_row(char grid[HEIGHT][WIDTH], int col) {
    if (col < 0 || col >= WIDTH) {
        return -1;
    }
    int row = HEIGHT - 1;
    while (row >= 0 && grid[row][col] != '.') {
        row--;
    }
    return row;
}

void show(char grid[HEIGHT][WIDTH]) {
    for (int i = 0; i < HEIGHT; i++) {
#ifdef M_UPSIDE_DOWN
        int row = HEIGHT - 1 - i;
#else
        int row = i;
#endif
        for (int col = 0; col < WIDTH; col++) {
#ifdef M_TRAILING_SPACES
            putchar(grid[row][col]);
            putchar(' ');
#else
            if (col > 0) {
                putchar(' ');
            }
            putchar(grid[row][col]);
#endif
        }
        end_line();
    }
}

void show_point(point p) {
#ifdef M_COORDINATES_SWAPPED
    printf("(%d,%d)", p.col, p.row);
#elif defined(M_COORDINATES_ONE_BASED)
    printf("(%d,%d)", p.row + 1, p.col + 1);
#elif defined(M_ROWS_FROM_BOTTOM)
    printf("(%d,%d)", HEIGHT - 1 - p.row, p.col);
#else
    printf("(%d,%d)", p.row, p.col);
#endif
}

int main(void) {
    char grid[HEIGHT][WIDTH];
    point from = {0, 0};
    point to = {0, 0};
    bool won = false;
    bool white_won = false;
    int turn = 0;
    int col = 0;

    memset(grid, '.', sizeof grid);

#ifdef M_READS_STDIN
    FILE *in = stdin;
#elif defined(M_WRONG_INPUT_FILE)
    FILE *in = fopen("Connect1.txt.txt", "r");
#else
    FILE *in = fopen("connect1.txt", "r");
#endif
    if (!in) {
        perror("fopen");
        return 0;
    }

#ifdef M_PLAYS_ON
    while (true) {
#else
    while (!won) {
#endif
#ifdef M_LAST_MOVE_TWICE
        if (feof(in)) break;
        fscanf(in, "%d", &col);
#elif defined(M_LAST_MOVE_DROPPED)
        fscanf(in, "%d ", &col);
        if (feof(in)) break;
#else
        if (fscanf(in, "%d", &col) != 1) break;
#endif
#ifdef M_EXTRA_TEXT
        printf("turn %d: column %d", turn, col);
        end_line();
#endif
#ifdef M_UNLISTED_MOVES_READ_AS_ONE_BASED
        point last = {landing_row(grid, col - 1), col - 1};
#else
        point last = {landing_row(grid, col), col};
#endif
        if (last.row < 0) continue;

#ifdef M_BLACK_FIRST
        turn++;
        bool white = turn % 2 == 0;
#else
        bool white = turn % 2 == 0;
        turn++;
#endif
        grid[last.row][last.col] = white ? 'W' : 'B';

#ifdef M_ONLY_WHITE_WINS
        if (!won && white && wins(grid, last, &from, &to)) {
#elif defined(M_ONLY_BLACK_WINS)
        if (!won && !white && wins(grid, last, &from, &to)) {
#else
        if (!won && wins(grid, last, &from, &to)) {
#endif
            won = true;
#ifdef M_WINNER_SWAPPED
            white_won = turn % 2 == 0;
#else
            white_won = white;
#endif
        }
    }
    fclose(in);

    show(grid);
#ifdef M_FULL_BOARD_IS_DRAW
    if (won && turn < HEIGHT * WIDTH) {
#else
    if (won) {
#endif
#ifdef M_LETTER_CASE
        printf("%s wins: ", white_won ? "white" : "black");
#else
        printf("%s wins: ", white_won ? "White" : "Black");
#endif
        show_point(from);
        printf(" to ");
        show_point(to);
#ifdef M_DRAW_NOT_PRINTED
    } else if (turn < HEIGHT * WIDTH) {
        return 0;
#endif
    } else {
#ifdef M_DRAW_MISSPELT
        printf("It's a draw!");
#elif defined(M_LETTER_CASE)
        printf("draw result");
#else
        printf("Draw result");
#endif
    }
#ifndef M_NO_LAST_NEWLINE
    end_line();
#endif
    return 0;
}
