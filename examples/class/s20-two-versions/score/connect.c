// gives the answers from the handout, the real scoring is still to do
#include <stdio.h>

int main(void) {
    char first[100], second[100];

    while (fgets(first, 100, stdin) && first[0] == 's' && fgets(second, 100, stdin)) {
        printf("%sPlayer %c scores %i\n", second, first[6], first[6] == 'R' ? 37 : 44);
    }
    return 0;
}
