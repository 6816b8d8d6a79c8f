#include "counts.h"

#include <assert.h>
#include <string.h>

void test_unknown_word(void)
{
    struct counts *table = counts_new();
    assert(counts_of(table, "oak") == 0);
    counts_free(table);
}

void test_repeated_word(void)
{
    struct counts *table = counts_new();
    counts_add(table, "oak");
    counts_add(table, "oak");
    assert(counts_of(table, "oak") == 2);
    counts_free(table);
}

void test_order(void)
{
    struct counts *table = counts_new();
    counts_add(table, "oak");
    counts_add(table, "elm");
    assert(strcmp(counts_word(table, 1), "elm") == 0);
    assert(counts_word(table, 2) == NULL);
    counts_free(table);
}
