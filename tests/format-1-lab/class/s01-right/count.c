#include <stdio.h>
#include "count.h"

int main(int argc, char **argv)
{
    FILE *text = argc == 2 ? fopen(argv[1], "r") : NULL;
    int count = 0;
    if (!text)
        return 1;
    while (fgetc(text) != EOF)
        count++;
    fclose(text);
    FILE *result = fopen(RESULT_FILE, "w");
    if (!result)
        return 2;
    fprintf(result, "%d\n", count);
    return fclose(result);
}
