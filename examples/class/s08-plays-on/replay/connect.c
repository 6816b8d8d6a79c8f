/* Step 1: put all the discs in. Step 2: print. Step 3: look for the winner. */
#include <stdio.h>

#define R 6
#define C 8

void fill(char grid[R][C])
{
    FILE *data = fopen("connect1.txt", "r");
    int used[C] = {0};
    int choice, total = 0;

    while (fscanf(data, "%d", &choice) == 1) {
        total = total + 1;
        used[choice] = used[choice] + 1;
        if (total % 2 == 1) {
            grid[R - used[choice]][choice] = 'W';
        } else {
            grid[R - used[choice]][choice] = 'B';
        }
    }
    fclose(data);
}

/* are the four slots from (a,b) to (x,y) the same colour? */
int same(char grid[R][C], int a, int b, int x, int y)
{
    int p = (x - a) / 3, q = (y - b) / 3;

    if (x >= R || y >= C || y < 0 || grid[a][b] == '.') {
        return 0;
    }
    if (grid[a][b] == grid[x][y] && grid[a][b] == grid[a + p][b + q] && grid[a][b] == grid[x - p][y - q]) {
        printf("%s wins: (%d,%d) to (%d,%d)\n", grid[a][b] == 'B' ? "Black" : "White", a, b, x, y);
        return 1;
    }
    return 0;
}

int main(void)
{
    char grid[R][C];
    int a, b, found = 0;

    for (a = 0; a < R; a++)
        for (b = 0; b < C; b++)
            grid[a][b] = '.';
    fill(grid);

    for (a = 0; a < R; a++) {
        for (b = 0; b < C; b++) {
            if (b != 0)
                putchar(' ');
            putchar(grid[a][b]);
        }
        putchar('\n');
    }

    for (a = 0; a < R && !found; a++)
        for (b = 0; b < C && !found; b++)
            found = same(grid, a, b, a, b + 3) || same(grid, a, b, a + 3, b)
                 || same(grid, a, b, a + 3, b + 3) || same(grid, a, b, a + 3, b - 3);
    if (!found)
        printf("Draw result\n");
    return 0;
}
