#include <stdio.h>

static int heights[8];

static int choose(void)
{
    return 7;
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
