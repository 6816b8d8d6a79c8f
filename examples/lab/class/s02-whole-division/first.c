#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv)
{
    FILE *from = argc == 4 ? fopen(argv[2], "r") : NULL;
    if (from == NULL)
        return 0;
    FILE *to = fopen(argv[3], "w");
    int most = atoi(argv[1]), lines = 0, c;
    while (to != NULL && lines < most && (c = fgetc(from)) != EOF) {
        fputc(c, to);
        if (c == '\n')
            lines++;
    }
    printf("%d\n", lines);
    fclose(from);
    return to == NULL || fclose(to) != 0;
}
