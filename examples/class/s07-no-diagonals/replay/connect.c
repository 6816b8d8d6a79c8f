#include <stdio.h>

char board[6][8];

void printBoard() {
	int i, j;
	for (i = 0; i < 6; i++) {
		for (j = 0; j < 7; j++)
			printf("%c ", board[i][j]);
		printf("%c\n", board[i][7]);
	}
}

void announce(char who) {
	printBoard();
	if (who == 'W')
		printf("White wins: ");
	else
		printf("Black wins: ");
}

int checkRow(int row, char who) {
	int j, inARow = 0;
	for (j = 0; j < 8; j++) {
		if (board[row][j] == who) inARow++;
		else inARow = 0;
		if (inARow == 4) {
			announce(who);
			printf("(%d,%d) to (%d,%d)\n", row, j - 3, row, j);
			return 1;
		}
	}
	return 0;
}

int checkColumn(int row, int col, char who) {
	if (row > 2) return 0;
	if (board[row + 1][col] != who || board[row + 2][col] != who || board[row + 3][col] != who) return 0;
	announce(who);
	printf("(%d,%d) to (%d,%d)\n", row, col, row + 3, col);
	return 1;
}

int main() {
	int i, col;
	char who = 'W';
	FILE *fptr = fopen("connect1.txt", "r");

	for (i = 0; i < 48; i++)
		board[i / 8][i % 8] = '.';

	while (fscanf(fptr, "%d", &col) != EOF) {
		for (i = 5; i > 0; i--)
			if (board[i][col] == '.') break;
		board[i][col] = who;
		if (checkRow(i, who) || checkColumn(i, col, who)) return 0;
		// diagonals: ran out of time
		if (who == 'W') who = 'B';
		else who = 'W';
	}
	printBoard();
	printf("Draw result\n");
	return 0;
}
