#include "swap.h"

void swap(int *a, int *b)
{
    int kept = *a;
    *a = *b;
    *b = kept;
}
