#include "counts.h"

#include <assert.h>
#include <stdio.h>

void test_many_words(void)
{
    struct counts *table = counts_new();
    char word[16];
    for (int number = 0; number < 2000; number++) {
        sprintf(word, "w%d", number % 1000);
        counts_add(table, word);
    }
    assert(counts_of(table, "w0") == 2 && counts_of(table, "w999") == 2);
    counts_free(table);
}
