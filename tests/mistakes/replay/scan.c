// Style: a global char board, scanned whole after each move by four separate loops.
// pair: M_NO_RISING M_TRAILING_SPACES
// pair: M_PLAYS_ON M_COORDINATES_SWAPPED
// pair: M_NO_VERTICAL M_DRAW_MISSPELT
#include <stdio.h>

#define ROWS 6
#ifdef M_SEVEN_COLUMNS
#define COLS 7
#else
#define COLS 8
#endif

#ifdef M_CRLF
#define NL "\r\n"
#else
#define NL "\n"
#endif

char board[ROWS][COLS];
int r1, c1, r2, c2;

void dropDisc(int col, char player)
{
    int i;

    if (col < 0 || col >= COLS)
        return;
#ifdef M_UNLISTED_TOP_ROW_NEVER_FILLED
    for (i = ROWS - 1; i > 0; i--) {
#else
    for (i = ROWS - 1; i >= 0; i--) {
#endif
        if (board[i][col] == '.') {
            board[i][col] = player;
            return;
        }
    }
}

int found(int a, int b, int c, int d)
{
    r1 = a;
    c1 = b;
    r2 = c;
    c2 = d;
    return 1;
}

int checkWin(char p)
{
    int i, j;

#ifndef M_NO_HORIZONTAL
    // across
#ifdef M_MISSES_BOTTOM_EDGE
    for (i = 0; i < ROWS - 1; i++)
#else
    for (i = 0; i < ROWS; i++)
#endif
#ifdef M_MISSES_RIGHT_EDGE
        for (j = 0; j < COLS - 4; j++)
#elif defined(M_MISSES_LEFT_EDGE)
        for (j = 1; j < COLS - 3; j++)
#else
        for (j = 0; j < COLS - 3; j++)
#endif
#ifdef M_THREE_WINS
            if (board[i][j] == p && board[i][j + 1] == p && board[i][j + 2] == p)
                return found(i, j, i, j + 2);
#else
            if (board[i][j] == p && board[i][j + 1] == p && board[i][j + 2] == p && board[i][j + 3] == p)
                return found(i, j, i, j + 3);
#endif
#endif

#ifndef M_NO_VERTICAL
    // down
#ifdef M_MISSES_BOTTOM_EDGE
    for (i = 0; i < ROWS - 4; i++)
#elif defined(M_MISSES_TOP_EDGE)
    for (i = 1; i < ROWS - 3; i++)
#else
    for (i = 0; i < ROWS - 3; i++)
#endif
#ifdef M_MISSES_LEFT_EDGE
        for (j = 1; j < COLS; j++)
#else
        for (j = 0; j < COLS; j++)
#endif
#ifdef M_THREE_WINS
            if (board[i][j] == p && board[i + 1][j] == p && board[i + 2][j] == p)
                return found(i, j, i + 2, j);
#else
            if (board[i][j] == p && board[i + 1][j] == p && board[i + 2][j] == p && board[i + 3][j] == p)
                return found(i, j, i + 3, j);
#endif
#endif

#if !defined(M_NO_FALLING) && !defined(M_NO_DIAGONALS)
    // down and to the right
#ifdef M_MISSES_BOTTOM_EDGE
    for (i = 0; i < ROWS - 4; i++)
#elif defined(M_MISSES_TOP_EDGE)
    for (i = 1; i < ROWS - 3; i++)
#else
    for (i = 0; i < ROWS - 3; i++)
#endif
#ifdef M_MISSES_RIGHT_EDGE
        for (j = 0; j < COLS - 4; j++)
#elif defined(M_MISSES_LEFT_EDGE)
        for (j = 1; j < COLS - 3; j++)
#else
        for (j = 0; j < COLS - 3; j++)
#endif
#ifdef M_THREE_WINS
            if (board[i][j] == p && board[i + 1][j + 1] == p && board[i + 2][j + 2] == p)
                return found(i, j, i + 2, j + 2);
#else
            if (board[i][j] == p && board[i + 1][j + 1] == p && board[i + 2][j + 2] == p && board[i + 3][j + 3] == p)
                return found(i, j, i + 3, j + 3);
#endif
#endif

#if !defined(M_NO_RISING) && !defined(M_NO_DIAGONALS)
    // up and to the right
#ifdef M_MISSES_BOTTOM_EDGE
    for (i = 3; i < ROWS - 1; i++)
#elif defined(M_MISSES_TOP_EDGE)
    for (i = 4; i < ROWS; i++)
#else
    for (i = 3; i < ROWS; i++)
#endif
#ifdef M_MISSES_RIGHT_EDGE
        for (j = 0; j < COLS - 4; j++)
#elif defined(M_MISSES_LEFT_EDGE)
        for (j = 1; j < COLS - 3; j++)
#else
        for (j = 0; j < COLS - 3; j++)
#endif
#ifdef M_THREE_WINS
            if (board[i][j] == p && board[i - 1][j + 1] == p && board[i - 2][j + 2] == p)
                return found(i, j, i - 2, j + 2);
#else
            if (board[i][j] == p && board[i - 1][j + 1] == p && board[i - 2][j + 2] == p && board[i - 3][j + 3] == p)
                return found(i, j, i - 3, j + 3);
#endif
#endif

    return 0;
}

int boardFull(void)
{
    int j;

    for (j = 0; j < COLS; j++)
        if (board[0][j] == '.')
            return 0;
    return 1;
}

void printBoard(void)
{
    int i, j;

#ifdef M_UPSIDE_DOWN
    for (i = ROWS - 1; i >= 0; i--) {
#else
    for (i = 0; i < ROWS; i++) {
#endif
        for (j = 0; j < COLS; j++) {
#ifdef M_TRAILING_SPACES
            printf("%c ", board[i][j]);
#else
            printf("%c", board[i][j]);
            if (j < COLS - 1)
                printf(" ");
#endif
        }
        printf(NL);
    }
}

int main(void)
{
    FILE *fp;
    int i, j, col = 0;
    char winner = ' ';
#ifdef M_BLACK_FIRST
    char player = 'B';
#else
    char player = 'W';
#endif

#ifdef M_FIXED_ANSWER
    printf(". . . . . . . .\n");
    printf(". . . . . . . .\n");
    printf(". . . W . . . .\n");
    printf("W B W B . . . .\n");
    printf("B W B W . . . .\n");
    printf("W B W B . . . .\n");
    printf("White wins: (5,0) to (2,3)\n");
    return 0;
#endif

    for (i = 0; i < ROWS; i++)
        for (j = 0; j < COLS; j++)
            board[i][j] = '.';

#ifdef M_READS_STDIN
    fp = stdin;
#elif defined(M_WRONG_INPUT_FILE)
    fp = fopen("connect.txt", "r");
#else
    fp = fopen("connect1.txt", "r");
#endif
    if (fp == NULL) {
        printf("Cannot open file" NL);
        return 0;
    }

#ifdef M_LAST_MOVE_TWICE
    while (!feof(fp)) {
        fscanf(fp, "%d", &col);
#elif defined(M_LAST_MOVE_DROPPED)
    fscanf(fp, "%d\n", &col);
    while (!feof(fp)) {
#elif defined(M_UNLISTED_ZERO_ENDS_INPUT)
    while (fscanf(fp, "%d", &col) == 1 && col > 0) {
#else
    while (fscanf(fp, "%d", &col) == 1) {
#endif
        dropDisc(col, player);
#ifdef M_FULL_BOARD_IS_DRAW
        if (boardFull())
            break;
#endif
#ifdef M_ONLY_WHITE_WINS
        if (checkWin('W')) {
#elif defined(M_ONLY_BLACK_WINS)
        if (checkWin('B')) {
#else
        if (checkWin(player)) {
#endif
            winner = player;
#ifndef M_PLAYS_ON
            break;
#endif
        }
        if (player == 'W')
            player = 'B';
        else
            player = 'W';
#ifdef M_LAST_MOVE_DROPPED
        fscanf(fp, "%d\n", &col);
#endif
    }
    fclose(fp);

#ifdef M_EXTRA_TEXT
    printf("Final board:" NL);
#endif
    printBoard();

    if (winner == ' ') {
#ifdef M_DRAW_NOT_PRINTED
        return 0;
#elif defined(M_DRAW_MISSPELT)
        printf("Draw");
#elif defined(M_LETTER_CASE)
        printf("Draw Result");
#else
        printf("Draw result");
#endif
    } else {
#ifdef M_WINNER_SWAPPED
        if (winner == 'B')
#else
        if (winner == 'W')
#endif
            printf("White");
        else
            printf("Black");
#ifdef M_LETTER_CASE
        printf(" Wins: ");
#else
        printf(" wins: ");
#endif
#ifdef M_COORDINATES_SWAPPED
        printf("(%d,%d) to (%d,%d)", c1, r1, c2, r2);
#elif defined(M_COORDINATES_ONE_BASED)
        printf("(%d,%d) to (%d,%d)", r1 + 1, c1 + 1, r2 + 1, c2 + 1);
#elif defined(M_ROWS_FROM_BOTTOM)
        printf("(%d,%d) to (%d,%d)", 5 - r1, c1, 5 - r2, c2);
#elif defined(M_UNLISTED_SAME_POINT_TWICE)
        printf("(%d,%d) to (%d,%d)", r1, c1, r1, c1);
#else
        printf("(%d,%d) to (%d,%d)", r1, c1, r2, c2);
#endif
    }
#ifndef M_NO_LAST_NEWLINE
    printf(NL);
#endif
    return 0;
}
