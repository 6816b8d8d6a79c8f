#include <stdio.h>
#include <stdlib.h>

/* every possible group of four, worked out once at the start */
int groups[200][4];
int groupCount = 0;
char slots[] = "................................................";

void addGroups(int rowFrom, int rowTo, int colTo, int gap)
{
    for (int row = rowFrom; row <= rowTo; ++row)
    {
        for (int col = 0; col <= colTo; ++col, ++groupCount)
        {
            for (int k = 0; k < 4; ++k)
                groups[groupCount][k] = row * 8 + col + k * gap;
        }
    }
}

int *fullGroup(char colour)
{
    for (int g = 0; g < groupCount; ++g)
    {
        int k = 0;
        while (k < 4 && slots[groups[g][k]] == colour)
            ++k;
        if (k == 4)
            return groups[g];
    }
    return NULL;
}

int main(int argc, char *argv[])
{
    FILE *file = fopen("connect1.txt", "r");
    char text[32], colour = 'B';
    int *found = NULL;

    addGroups(0, 5, 4, 1);
    addGroups(0, 2, 7, 8);
    addGroups(0, 2, 4, 9);
    addGroups(3, 5, 4, -7);

    while (found == NULL && fgets(text, 32, file) != NULL)
    {
        int place = atoi(text);
        while (place < 40 && slots[place + 8] == '.')
            place += 8;
        colour = 'W' + 'B' - colour;
        slots[place] = colour;
        found = fullGroup(colour);
    }

    for (char *s = slots; *s; s += 8)
        printf("%c %c %c %c %c %c %c %c\n", s[0], s[1], s[2], s[3], s[4], s[5], s[6], s[7]);
    if (found == NULL)
        printf("Draw result\n");
    else
        printf("%s wins: (%d,%d) to (%d,%d)\n", (colour == 'B') ? "Black" : "White",
               found[0] / 8, found[0] % 8, found[3] / 8, found[3] % 8);

    getchar(); /* keep the window open */
    return EXIT_SUCCESS;
}
