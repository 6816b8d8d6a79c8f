/* Plays one game against a student's program. Called as `referee INPUT ANSWER FEEDBACK_FOLDER/`. */
#include "board.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define ACCEPTED 42
#define REJECTED 43

static const char *feedback_folder;
static unsigned long long seed;

static int random_column(const struct board *board)
{
    for (;;) {
        seed = seed * 6364136223846793005ULL + 1442695040888963407ULL;
        int column = (int)(seed >> 33) % COLUMNS;
        if (is_free(board, column)) {
            return column;
        }
    }
}

/* The highest score that the player can reach with one drop. */
static int best_reply(const struct board *board, char player)
{
    int best = 0;
    for (int column = 0; column < COLUMNS; column++) {
        if (is_free(board, column)) {
            struct board next = *board;
            drop(&next, column, player);
            int points = score(&next, player);
            best = points > best ? points : best;
        }
    }
    return best;
}

/* Gives the best column, the most central of equals, and sets what it is worth to the player. */
static int search(const struct board *board, char player, int depth, int *worth)
{
    static const int from_centre[COLUMNS] = {3, 2, 4, 1, 5, 0, 6};
    int best = -1;
    *worth = 0;
    for (int index = 0; index < COLUMNS; index++) {
        int column = from_centre[index], value;
        if (!is_free(board, column)) {
            continue;
        }
        struct board next = *board;
        drop(&next, column, player);
        int own = score(&next, player);
        if (own >= WIN) {
            value = 10 * WIN + depth;
        } else if (depth == 1) {
            value = own - best_reply(&next, other(player));
        } else {
            search(&next, other(player), depth - 1, &value);
            value = -value;
        }
        if (best < 0 || value > *worth) {
            best = column;
            *worth = value;
        }
    }
    return best;
}

static int move_of(const char *bot, const struct board *board, char player)
{
    int worth;
    if (strcmp(bot, "random") == 0 || board->tokens < 2) {
        return random_column(board);
    }
    return search(board, player, strcmp(bot, "scorer") == 0 ? 1 : 3, &worth);
}

static FILE *feedback(const char *name)
{
    char path[4096];
    snprintf(path, sizeof path, "%s%s", feedback_folder, name);
    FILE *file = fopen(path, "w");
    if (!file) {
        exit(1);
    }
    return file;
}

static int finish(const struct board *board, int status, double share, const char *words)
{
    FILE *message = feedback("teammessage.txt");
    fprintf(message, "%s\n", words);
    for (int level = LEVELS - 1; level >= 0; level--) {
        for (int column = 0; column < COLUMNS; column++) {
            fprintf(message, " %c", at(board, column, level) ? at(board, column, level) : '.');
        }
        fputc('\n', message);
    }
    fputs(" 0 1 2 3 4 5 6\n", message);
    fclose(message);
    FILE *marks = feedback("score.txt");
    fprintf(marks, "%g\n", share);
    fclose(marks);
    return status;
}

/* Gives NULL for a legal move, and otherwise why the game is lost. */
static const char *read_move(const struct board *board, int *column)
{
    char line[80], *end;
    if (!fgets(line, sizeof line, stdin)) {
        return "Your move did not come, so the game is lost.";
    }
    long number = strtol(line, &end, 10);
    if (end == line || end[strspn(end, " \r\n")]) {
        return "Your last line is not just a number, so the game is lost.";
    }
    *column = (int)number;
    return is_free(board, number) ? NULL : "Your last move is not a free column, so the game is lost.";
}

int main(int argc, char **argv)
{
    char bot[16], student;
    FILE *input = argc > 3 ? fopen(argv[1], "r") : NULL;
    if (!input || fscanf(input, "%15s %c %llu", bot, &student, &seed) != 3) {
        return 1;
    }
    fclose(input);
    feedback_folder = argv[3];
    struct board board = {0};
    printf("%c\n", student);
    for (char player = 'R'; board.tokens < COLUMNS * LEVELS; player = other(player)) {
        int column = 0;
        fflush(stdout);
        if (player == student) {
            const char *fault = read_move(&board, &column);
            if (fault) {
                return finish(&board, REJECTED, 0, fault);
            }
        } else {
            column = move_of(bot, &board, player);
        }
        drop(&board, column, player);
        if (score(&board, player) >= WIN) {
            return finish(&board, ACCEPTED, player == student, player == student ? "You win." : "The bot wins.");
        }
        /* The move that ends the game needs no answer. */
        if (player != student && board.tokens < COLUMNS * LEVELS) {
            printf("%d\n", column);
        }
    }
    return finish(&board, ACCEPTED, 0.5, "The game is a draw, which earns half its marks.");
}
