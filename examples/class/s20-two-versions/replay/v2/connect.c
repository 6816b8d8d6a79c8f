// second try: finds wins in a column
#include <stdio.h>

int main(void) {
    int stacks[8][6], tops[8] = {0}, same[8] = {0}, where, go = 0, lucky = -1;
    FILE *source = fopen("connect1.txt", "r");

    while (lucky == -1 && fscanf(source, "%i", &where) != EOF) {
        if (tops[where] && stacks[where][tops[where] - 1] % 2 != go % 2) same[where] = 0;
        if (++same[where] == 4) lucky = where;
        stacks[where][tops[where]++] = go++;
    }
    for (int level = 6; level--;) {
        for (where = 0; where != 8; where++) {
            if (level >= tops[where]) printf(".");
            else printf(stacks[where][level] % 2 ? "B" : "W");
            printf(where != 7 ? " " : "\n");
        }
    }
    if (lucky == -1) printf("Draw result\n");
    else printf("%s wins: (%i,%i) to (%i,%i)\n", go % 2 ? "White" : "Black",
                6 - tops[lucky], lucky, 9 - tops[lucky], lucky);
    return 0;
}
