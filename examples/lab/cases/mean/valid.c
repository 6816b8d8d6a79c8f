/* An input is a count of at least 1, and then just that many whole numbers. */
#include <stdio.h>

int main(void)
{
    int count, number, seen = 0;
    if (scanf("%d", &count) != 1 || count < 1)
        return 43;
    while (scanf("%d", &number) == 1)
        seen++;
    return seen == count && feof(stdin) ? 42 : 43;
}
