/* Prints the first pair that adds up to the target. */
#include <stdio.h>

int main(void)
{
    FILE *in = fopen("numbers.txt", "r");
    int target, count, numbers[100];
    /* Any status but 0 tells c4grade that the input is not valid. */
    if (!in || fscanf(in, "%d %d", &target, &count) != 2 || count < 0 || count > 100) {
        return 1;
    }
    for (int i = 0; i < count; i++) {
        if (fscanf(in, "%d", &numbers[i]) != 1) {
            return 1;
        }
    }
    for (int i = 0; i < count; i++) {
        for (int j = i + 1; j < count; j++) {
            if (numbers[i] + numbers[j] == target) {
                printf("%d %d\n", i, j);
                return 0;
            }
        }
    }
    printf("none\n");
    return 0;
}
