#include <stdio.h>

int twice(int number)
{
    return number * 2;
}

int main(void)
{
    int number;
    printf("Number: ");
    if (scanf("%d", &number) != 1) {
        fputs("no number\n", stderr);
        return 1;
    }
    printf("%d\n", twice(number));
    return 0;
}
