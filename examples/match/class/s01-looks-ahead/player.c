#include <stdio.h>

static int heights[7];
static int slots[7][6];

static void place(int column, int who)
{
    slots[column][heights[column]++] = who;
}

/* What every window of four slots is worth to one side. */
static int worth(int who)
{
    static const int ways[4][2] = {{1, 0}, {0, 1}, {1, 1}, {1, -1}};
    static const int points[5] = {0, 1, 5, 25, 100000};
    int total = 0;
    for (int way = 0; way < 4; way++) {
        int right = ways[way][0], up = ways[way][1];
        for (int x = 0; x + 3 * right < 7; x++) {
            for (int y = up < 0 ? 3 : 0; y < (up > 0 ? 3 : 6); y++) {
                int counts[3] = {0};
                for (int step = 0; step < 4; step++) {
                    counts[slots[x + step * right][y + step * up]]++;
                }
                total += counts[3 - who] ? 0 : points[counts[who]];
                total -= counts[who] ? 0 : points[counts[3 - who]];
            }
        }
    }
    return total;
}

static int search(int who, int depth, int low, int high, int *best)
{
    static const int order[7] = {3, 4, 2, 5, 1, 6, 0};
    int now = worth(who), moves = 0, unused;
    if (depth == 0 || now < -50000) {
        return now < -50000 ? -100000 - depth : now;
    }
    for (int index = 0; index < 7 && low < high; index++) {
        int column = order[index];
        if (heights[column] < 6) {
            place(column, who);
            int value = -search(3 - who, depth - 1, -high, -low, &unused);
            slots[column][--heights[column]] = 0;
            moves++;
            if (value > low) {
                low = value;
                *best = column;
            }
        }
    }
    return moves ? low : 0;
}

static int choose(void)
{
    int column = 0;
    search(1, 5, -1000000, 1000000, &column);
    return column;
}

int main(void)
{
    char colour;
    int column;
    if (scanf(" %c", &colour) != 1) {
        return 0;
    }
    for (int is_mine = colour == 'R';; is_mine = !is_mine) {
        if (is_mine) {
            column = choose();
            printf("%d\n", column);
        } else if (scanf("%d", &column) != 1) {
            return 0;
        }
        place(column, is_mine ? 1 : 2);
    }
}
