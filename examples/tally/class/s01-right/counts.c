#include "counts.h"

#include <stdlib.h>
#include <string.h>

struct entry {
    char *word;
    int count;
};

struct counts {
    struct entry *entries;
    int length;
};

struct counts *counts_new(void)
{
    return calloc(1, sizeof(struct counts));
}

static struct entry *find(const struct counts *table, const char *word)
{
    for (int at = 0; at < table->length; at++) {
        if (strcmp(table->entries[at].word, word) == 0) {
            return &table->entries[at];
        }
    }
    return NULL;
}

void counts_add(struct counts *table, const char *word)
{
    struct entry *known = find(table, word);
    if (known) {
        known->count++;
        return;
    }
    table->entries = realloc(table->entries, (table->length + 1) * sizeof *table->entries);
    table->entries[table->length++] = (struct entry){strdup(word), 1};
}

int counts_of(const struct counts *table, const char *word)
{
    const struct entry *known = find(table, word);
    return known ? known->count : 0;
}

const char *counts_word(const struct counts *table, int index)
{
    return index < table->length ? table->entries[index].word : NULL;
}

void counts_free(struct counts *table)
{
    for (int at = 0; at < table->length; at++) {
        free(table->entries[at].word);
    }
    free(table->entries);
    free(table);
}
