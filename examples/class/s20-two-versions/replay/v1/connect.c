// first try: just gets the board on the screen
#include <stdio.h>

int main(void) {
    int stacks[8][6], tops[8] = {0}, where, go = 0;
    FILE *source = fopen("connect1.txt", "r");

    while (fscanf(source, "%i", &where) != EOF) {
        stacks[where][tops[where]++] = go++;
    }
    for (int level = 6; level--;) {
        for (where = 0; where != 8; where++) {
            if (level >= tops[where]) printf(".");
            else printf(stacks[where][level] % 2 ? "B" : "W");
            printf(where != 7 ? " " : "\n");
        }
    }
    printf("Draw result\n");
    return 0;
}
