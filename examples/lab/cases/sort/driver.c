#include "sort.h"
#include <stdio.h>

int main(void)
{
    int numbers[100], count = 0;
    while (count < 100 && scanf("%d", &numbers[count]) == 1)
        count++;
    sort(numbers, count);
    for (int i = 0; i < count; i++)
        printf("%d\n", numbers[i]);
    return 0;
}
