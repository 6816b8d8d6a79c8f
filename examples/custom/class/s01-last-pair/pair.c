#include <stdio.h>

int main(void)
{
    int goal, n, list[100], a = -1, b = -1;
    FILE *f = fopen("numbers.txt", "r");
    if (f == NULL || fscanf(f, "%d %d", &goal, &n) != 2)
        return 1;
    for (int i = 0; i < n; i++) {
        fscanf(f, "%d", &list[i]);
        for (int j = 0; j < i; j++)
            if (list[i] + list[j] == goal) {
                a = i;
                b = j;
            }
    }
    if (a < 0)
        puts("none");
    else
        printf("%d %d\n", a, b);
    return 0;
}
