/* Prints one random input. Run as: generator SEED */
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv)
{
    srand(argc > 1 ? (unsigned)atoi(argv[1]) : 0);
    int count = rand() % 8;
    printf("%d %d", rand() % 19, count);
    for (int i = 0; i < count; i++) {
        printf(" %d", rand() % 10);
    }
    printf("\n");
    return 0;
}
