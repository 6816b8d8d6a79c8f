#include <stdio.h>

char board[7][7];
char who;

int openEnd(int col, int row) {
	if (col < 0 || col > 6 || board[col][row] != '.') return 0;
	if (row == 0 || board[col][row - 1] != '.') return 9;
	if (row == 1 || board[col][row - 2] != '.') return 20;
	return 9;
}

int scoreRow(int row) {
	int left = 0, right, pts = 0;
	while (left < 7) {
		for (right = left; right < 7 && board[right][row] == who; right++);
		if (right - left >= 4) pts += 1000;
		else if (right - left == 3) pts += openEnd(left - 1, row) + openEnd(right, row);
		else if (right - left == 2) {
			if (openEnd(left - 1, row) && openEnd(left - 2, row)) pts += 3;
			if (openEnd(right, row) && openEnd(right + 1, row)) pts += 3;
		}
		left = right + 1;
	}
	return pts;
}

int scoreColumn(int col) {
	int i, inARow = 0, me = 0, pts = 0;
	for (i = 0; i < 6 && board[col][i] != '.'; i++) {
		if (board[col][i] == who) { inARow++; me++; }
		else inARow = 0;
		if (inARow == 4) pts += 1000;
	}
	if (inARow == 2 && i <= 4) pts += 3;
	if (inARow == 3 && i <= 5) pts += 9;
	if (me > i - me && col == 3) pts += 5;
	if (me > i - me && (col == 2 || col == 4)) pts += 2;
	return pts;
}

int main() {
	char command[10];
	int i, pts;
	scanf("%9s", command);
	while (command[0] == 's') {
		scanf(" %c", &who);
		for (i = 0; i < 7; i++) scanf("%6s", board[i]);
		pts = scoreColumn(6);
		for (i = 0; i < 6; i++) {
			printf("%s ", board[i]);
			pts += scoreRow(i) + scoreColumn(i);
		}
		// diagonals: same problem as last time
		printf("%s\nPlayer %c scores %d\n", board[6], who, pts);
		if (scanf("%9s", command) != 1) break;
	}
	return 0;
}
