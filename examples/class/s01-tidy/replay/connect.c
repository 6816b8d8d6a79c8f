/*
 * Connect Four replay.
 * Only the disc just played can complete a line, so we look around that disc.
 */
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

enum { HEIGHT = 6, WIDTH = 8, NEEDED = 4 };

typedef struct {
    int row;
    int col;
} Point;

typedef struct {
    char cell[HEIGHT][WIDTH];
    int filled[WIDTH];
} Game;

static Point move_by(Point p, Point step, int times)
{
    return (Point){p.row + step.row * times, p.col + step.col * times};
}

static bool holds(const Game *game, Point p, char disc)
{
    return 0 <= p.row && p.row < HEIGHT && 0 <= p.col && p.col < WIDTH
        && game->cell[p.row][p.col] == disc;
}

static bool completes_line(const Game *game, Point last, Point ends[2])
{
    static const Point steps[] = {{0, 1}, {1, 0}, {-1, 1}, {-1, -1}};
    char disc = game->cell[last.row][last.col];

    for (size_t i = 0; i < sizeof steps / sizeof *steps; i++) {
        Point start = last;
        while (holds(game, move_by(start, steps[i], -1), disc))
            start = move_by(start, steps[i], -1);

        int length = 1;
        while (holds(game, move_by(start, steps[i], length), disc))
            length++;

        if (length >= NEEDED) {
            ends[0] = start;
            ends[1] = move_by(start, steps[i], NEEDED - 1);
            return true;
        }
    }
    return false;
}

static void show(const Game *game)
{
    for (int row = 0; row < HEIGHT; row++)
        for (int col = 0; col < WIDTH; col++)
            printf("%c%c", game->cell[row][col], col + 1 < WIDTH ? ' ' : '\n');
}

int main(void)
{
    Game game = {0};
    Point ends[2];
    const char *winner = NULL;
    int col;

    FILE *input = fopen("connect1.txt", "r");
    if (!input) {
        fprintf(stderr, "Cannot open connect1.txt\n");
        return 1;
    }
    memset(game.cell, '.', sizeof game.cell);

    for (int turn = 0; !winner && fscanf(input, "%d", &col) == 1; turn++) {
        const char *name = turn % 2 == 0 ? "White" : "Black";
        Point last = {HEIGHT - ++game.filled[col], col};
        game.cell[last.row][last.col] = name[0];
        if (completes_line(&game, last, ends))
            winner = name;
    }
    fclose(input);

    show(&game);
    if (winner)
        printf("%s wins: (%d,%d) to (%d,%d)\n", winner, ends[0].row, ends[0].col, ends[1].row, ends[1].col);
    else
        puts("Draw result");
    return 0;
}
