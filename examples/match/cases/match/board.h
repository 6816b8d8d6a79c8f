/* The board, and what a position is worth. */
#ifndef BOARD_H
#define BOARD_H

#define COLUMNS 7
#define LEVELS 6
#define WIN 1000

struct board {
    char slots[COLUMNS][LEVELS];
    int heights[COLUMNS];
    int tokens;
};

static char other(char player)
{
    return player == 'R' ? 'Y' : 'R';
}

static int is_free(const struct board *board, long column)
{
    return column >= 0 && column < COLUMNS && board->heights[column] < LEVELS;
}

static void drop(struct board *board, int column, char player)
{
    board->slots[column][board->heights[column]++] = player;
    board->tokens++;
}

/* 0 for an empty slot, and '#' off the board. */
static char at(const struct board *board, int column, int level)
{
    return column < 0 || column >= COLUMNS || level < 0 || level >= LEVELS ? '#' : board->slots[column][level];
}

/* For the end of a run, whose next slot is the one given. */
static int points_for_end(const struct board *board, int length, int column, int level, int right, int up)
{
    if (at(board, column, level)) {
        return 0;
    }
    if (length == 3) {
        return level == board->heights[column] + 1 ? 20 : 9;
    }
    return length == 2 && !at(board, column + right, level + up) ? 3 : 0;
}

/* For the run that starts here, if one does. */
static int points_for_run(const struct board *board, char player, int column, int level, int right, int up)
{
    int length = 0;
    if (at(board, column - right, level - up) == player) {
        return 0;
    }
    while (at(board, column + length * right, level + length * up) == player) {
        length++;
    }
    if (length >= 4) {
        return WIN;
    }
    return points_for_end(board, length, column - right, level - up, -right, -up) +
        points_for_end(board, length, column + length * right, level + length * up, right, up);
}

/* By the table of the `score` task. Only a line of four reaches WIN. */
static int score(const struct board *board, char player)
{
    static const int ways[4][2] = {{1, 0}, {0, 1}, {1, 1}, {1, -1}};
    static const int for_majority[COLUMNS] = {0, 0, 2, 5, 2, 0, 0};
    int points = 0;
    for (int column = 0; column < COLUMNS; column++) {
        int lead = 0;
        for (int level = 0; level < board->heights[column]; level++) {
            int is_own = board->slots[column][level] == player;
            lead += is_own ? 1 : -1;
            for (int way = 0; is_own && way < 4; way++) {
                points += points_for_run(board, player, column, level, ways[way][0], ways[way][1]);
            }
        }
        points += lead > 0 ? for_majority[column] : 0;
    }
    return points;
}

#endif
