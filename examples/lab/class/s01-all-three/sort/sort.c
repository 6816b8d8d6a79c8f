#include "sort.h"
#include "swap.h"

void sort(int numbers[], int count)
{
    for (int i = 1; i < count; i++)
        for (int j = i; j > 0 && numbers[j] < numbers[j - 1]; j--)
            swap(&numbers[j], &numbers[j - 1]);
}
