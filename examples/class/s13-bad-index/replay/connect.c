#include <stdio.h>

#define NOT_FOUND 999999999

char *names[] = {"White", "Black"};
char owns[2][6][8];
int startRow, startCol, endRow, endCol;

int lineOf(char mine[6][8], int dRow, int dCol){
    for(startRow = 0; startRow < 6; startRow++){
        for(startCol = 0; startCol < 8; startCol++){
            endRow = startRow + dRow * 3;
            endCol = startCol + dCol * 3;
            if(endRow < 0 || endRow > 5 || endCol > 7) continue;
            if(mine[startRow][startCol] && mine[startRow + dRow][startCol + dCol] &&
               mine[endRow - dRow][endCol - dCol] && mine[endRow][endCol]) return 1;
        }
    }
    return 0;
}

int winner = NOT_FOUND;

int main(){
    FILE *infile = fopen("connect1.txt", "r");
    int col, row, who = 0;

    while(fscanf(infile, "%d", &col) == 1){
        row = 5;
        for(int k = 0; k < 6; k++) row -= owns[0][k][col] + owns[1][k][col];
        owns[who][row][col] = 1;
        if(lineOf(owns[who], 0, 1) || lineOf(owns[who], 1, 0) || lineOf(owns[who], -1, 1) || lineOf(owns[who], 1, 1)){
            winner = who;
            break;
        }
        who = 1 - who;
    }

    for(row = 0; row < 6; row++){
        for(col = 0; col < 8; col++){
            if(owns[0][row][col]) putchar('W');
            else putchar(owns[1][row][col] ? 'B' : '.');
            putchar(col < 7 ? ' ' : '\n');
        }
    }
    printf("%s", names[winner]);
    if(winner == NOT_FOUND) printf("Draw result\n");
    else printf(" wins: (%d,%d) to (%d,%d)\n", startRow, startCol, endRow, endCol);
    return 0;
}
