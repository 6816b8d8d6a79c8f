#include <stdio.h>

int main(void)
{
    int count, number;
    long sum = 0;
    if (scanf("%d", &count) != 1)
        return 1;
    for (int i = 0; i < count && scanf("%d", &number) == 1; i++)
        sum += number;
    printf("Mean: %.4f\n", (double)sum / count);
    return 0;
}
