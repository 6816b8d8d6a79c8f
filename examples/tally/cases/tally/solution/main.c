#include "counts.h"

#include <stdio.h>

int main(int argc, char **argv)
{
    (void)argv;
    if (argc > 1) {
        fputs("usage: tally < words\n", stderr);
        return 2;
    }
    struct counts *table = counts_new();
    char word[64];
    while (scanf("%63s", word) == 1) {
        counts_add(table, word);
    }
    for (int at = 0; counts_word(table, at); at++) {
        printf("%d %s\n", counts_of(table, counts_word(table, at)), counts_word(table, at));
    }
    counts_free(table);
    return 0;
}
