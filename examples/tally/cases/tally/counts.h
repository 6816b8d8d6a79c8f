#ifndef COUNTS_H
#define COUNTS_H

struct counts;

/* An empty table. */
struct counts *counts_new(void);

/* Counts the word once more. The table keeps its own copy. */
void counts_add(struct counts *table, const char *word);

/* 0 for a word that was never added. */
int counts_of(const struct counts *table, const char *word);

/* The words in the order in which they were first added, from 0. NULL after the last. */
const char *counts_word(const struct counts *table, int index);

void counts_free(struct counts *table);

#endif
