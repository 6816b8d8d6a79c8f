#include <stdio.h>

static int heights[7];

static int choose(void)
{
    int column = 0;
    while (heights[column] == 6) {
        column++;
    }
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
        heights[column]++;
    }
}
