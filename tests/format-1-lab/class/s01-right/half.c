#include <stdio.h>

int main(void)
{
    int number = 0;
    if (scanf("%d", &number) == 1)
        printf("%f\n", number / 2.0);
    return 0;
}
