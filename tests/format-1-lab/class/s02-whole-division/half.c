#include <stdio.h>

int main(void)
{
    int number = 0;
    if (scanf("%d", &number) == 1)
        printf("%f\n", (double)(number / 2));
    return 0;
}
