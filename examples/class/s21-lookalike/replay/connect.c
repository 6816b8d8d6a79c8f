// Connect 4 assignment
#include <stdio.h>
#define NUM_ROWS 6
#define NUM_COLS 8

// reads the moves from the file
void loadMoves(char table[NUM_ROWS][NUM_COLS]) {
	FILE* fileIn = fopen("connect1.txt", "r");
	int heights[NUM_COLS] = { 0 };
	int column, moveNo = 0;
	while (fscanf(fileIn, "%d", &column) == 1)
	{
		moveNo = moveNo+1;
		heights[column] = heights[column]+1;
		if (moveNo%2 == 1) { table[NUM_ROWS-heights[column]][column] = 'W'; } // white's turn
		else { table[NUM_ROWS-heights[column]][column] = 'B'; } // black's turn
	}
	fclose(fileIn);
}

// checks one line
int checkLine(char table[NUM_ROWS][NUM_COLS], int r1, int c1, int r2, int c2) {
	int stepR = (r2-r1)/3, stepC = (c2-c1)/3;
	if (r2 >= NUM_ROWS || c2 >= NUM_COLS || c2 < 0 || table[r1][c1] == '.') { return 0; }
	if (table[r1][c1] == table[r2][c2] &&
	    table[r1][c1] == table[r1+stepR][c1+stepC] &&
	    table[r1][c1] == table[r2-stepR][c2-stepC])
	{
		printf("%s wins: (%d,%d) to (%d,%d)\n",
		       table[r1][c1] == 'B' ? "Black" : "White", r1, c1, r2, c2);
		return 1;
	}
	return 0;
}

int main(void) {
	char table[NUM_ROWS][NUM_COLS];
	int r1, c1, gameWon = 0;

	// empty table
	for (r1=0; r1<NUM_ROWS; r1++) for (c1=0; c1<NUM_COLS; c1++) table[r1][c1] = '.';
	loadMoves(table);

	// display
	for (r1=0; r1<NUM_ROWS; r1++)
	{
		for (c1=0; c1<NUM_COLS; c1++) { if (c1 != 0) putchar(' '); putchar(table[r1][c1]); }
		putchar('\n');
	}

	// who won
	for (r1=0; r1<NUM_ROWS && !gameWon; r1++)
		for (c1=0; c1<NUM_COLS && !gameWon; c1++)
			gameWon = checkLine(table, r1, c1, r1, c1+3) ||
			          checkLine(table, r1, c1, r1+3, c1) ||
			          checkLine(table, r1, c1, r1+3, c1+3) ||
			          checkLine(table, r1, c1, r1+3, c1-3);
	if (!gameWon) printf("Draw result\n");
	return 0;
}
