#include "sort.h"
#include <stdlib.h>

static int compare(const void *one, const void *other)
{
    int a = *(const int *)one, b = *(const int *)other;
    return (a > b) - (a < b);
}

void sort(int numbers[], int count)
{
    qsort(numbers, count, sizeof numbers[0], compare);
}
