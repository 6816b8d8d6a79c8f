// Style: int stacks stored bottom-up with a height for each column; a run counter walks along every line.
// pair: M_ROWS_FROM_BOTTOM M_NO_HORIZONTAL
// pair: M_ENDS_OF_LONG_LINE M_LETTER_CASE
// pair: M_LAST_MOVE_TWICE M_NO_DIAGONALS
#include <stdio.h>
#include <stdlib.h>

#define EMPTY 0
#define WHITE 1
#define BLACK 2

#ifdef M_CRLF
const char *newline = "\r\n";
#else
const char *newline = "\n";
#endif

int stack[8][6];    // stack[x][y], y = 0 is the bottom
int height[8];
int startX, startY, endX, endY;
int run;

// Walks from (x, y) to the edge. Returns 1 if it meets a long enough run.
int Walk(int x, int y, int dx, int dy, int colour)
{
	int win = 0;

#ifndef M_WRAPS_AROUND
	run = 0;
#endif
#ifdef M_MISSES_TOP_EDGE
	while (x < 8 && y >= 0 && y < 5)
#elif defined(M_MISSES_RIGHT_EDGE)
	while (x < 7 && y >= 0 && y < 6)
#else
	while (x < 8 && y >= 0 && y < 6)
#endif
	{
		if (stack[x][y] == colour)
		{
			if (run == 0)
			{
				startX = x;
				startY = y;
			}
			run++;
#ifdef M_THREE_WINS
			if (run >= 3)
#else
			if (run >= 4)
#endif
			{
				endX = x;
				endY = y;
				win = 1;
#ifndef M_ENDS_OF_LONG_LINE
				break;
#endif
			}
		}
		else if (win)
		{
			break;
		}
#ifdef M_UNLISTED_GAP_DOES_NOT_BREAK_RUN
		else if (stack[x][y] != EMPTY)
#else
		else
#endif
		{
			run = 0;
		}
		x += dx;
		y += dy;
	}
	return win;
}

int HasWon(int colour)
{
	int x, y;
#ifdef M_MISSES_LEFT_EDGE
	int firstX = 1;
#else
	int firstX = 0;
#endif
#ifdef M_MISSES_BOTTOM_EDGE
	int firstY = 1;
#else
	int firstY = 0;
#endif

#ifndef M_NO_HORIZONTAL
	run = 0;
	for (y = firstY; y < 6; y++)
		if (Walk(firstX, y, 1, 0, colour))
			return 1;
#endif
#ifndef M_NO_VERTICAL
	run = 0;
	for (x = firstX; x < 8; x++)
		if (Walk(x, firstY, 0, 1, colour))
			return 1;
#endif
#if !defined(M_NO_RISING) && !defined(M_NO_DIAGONALS)
	// diagonals going up, from the left side and from the floor
	for (y = firstY; y < 3; y++)
	{
		run = 0;
		if (Walk(firstX, y, 1, 1, colour))
			return 1;
	}
	for (x = 1; x < 5; x++)
	{
		run = 0;
		if (Walk(x, firstY, 1, 1, colour))
			return 1;
	}
#endif
#if !defined(M_NO_FALLING) && !defined(M_NO_DIAGONALS)
	// diagonals going down, from the left side and from the top
	for (y = 3; y < 6; y++)
	{
		run = 0;
		if (Walk(firstX, y, 1, -1, colour))
			return 1;
	}
	for (x = 1; x < 5; x++)
	{
		run = 0;
#ifdef M_MISSES_TOP_EDGE
		if (Walk(x, 4, 1, -1, colour))
#else
		if (Walk(x, 5, 1, -1, colour))
#endif
			return 1;
	}
#endif
	return 0;
}

void PrintRow(int y)
{
#ifdef M_UNLISTED_ZERO_FOR_EMPTY
	char symbol[] = "0WB";
#else
	char symbol[] = ".WB";
#endif
	int x;

	printf("%c", symbol[stack[0][y]]);
#ifdef M_SEVEN_COLUMNS
	for (x = 1; x < 7; x++)
#else
	for (x = 1; x < 8; x++)
#endif
		printf(" %c", symbol[stack[x][y]]);
	printf("%s", newline);
}

int main(void)
{
#ifdef M_LETTER_CASE
	const char *name[] = {"", "WHITE", "BLACK"};
#else
	const char *name[] = {"", "White", "Black"};
#endif
	char text[32] = "";
	int winner = EMPTY, count = 0;
	int x, y;
#ifdef M_BLACK_FIRST
	int colour = BLACK;
#else
	int colour = WHITE;
#endif
	FILE *input;

#ifdef M_READS_STDIN
	input = stdin;
#elif defined(M_WRONG_INPUT_FILE)
	input = fopen("connect2.txt", "r");
#else
	input = fopen("connect1.txt", "r");
#endif
	if (input == NULL)
	{
		printf("Error: file not found%s", newline);
		exit(0);
	}

#ifdef M_UNLISTED_FIRST_MOVE_SKIPPED
	fgets(text, sizeof(text), input);    // number of moves
#endif
#ifdef M_LAST_MOVE_TWICE
	while (!feof(input))
	{
		fgets(text, sizeof(text), input);
#else
	while (fgets(text, sizeof(text), input) != NULL)
	{
#endif
		x = atoi(text);
		if (height[x] < 6)
		{
			stack[x][height[x]] = colour;
			height[x]++;
			count++;
		}
#ifndef M_PLAYS_ON
#ifdef M_ONLY_WHITE_WINS
		if (HasWon(WHITE))
#elif defined(M_ONLY_BLACK_WINS)
		if (HasWon(BLACK))
#else
		if (HasWon(colour))
#endif
		{
#ifdef M_WINNER_SWAPPED
			winner = 3 - colour;
#else
			winner = colour;
#endif
			break;
		}
#endif
		colour = 3 - colour;
	}
	fclose(input);

#ifdef M_PLAYS_ON
	if (HasWon(WHITE))
		winner = WHITE;
	else if (HasWon(BLACK))
		winner = BLACK;
#endif
#ifdef M_FULL_BOARD_IS_DRAW
	if (count == 48)
		winner = EMPTY;
#endif

#ifdef M_UPSIDE_DOWN
	for (y = 0; y < 6; y++)
#else
	for (y = 5; y >= 0; y--)
#endif
		PrintRow(y);

#ifdef M_EXTRA_TEXT
	printf("%d moves played%s", count, newline);
#endif

#ifndef M_ROWS_FROM_BOTTOM
	// the answer counts rows from the top
	startY = 5 - startY;
	endY = 5 - endY;
#endif
#ifdef M_COORDINATES_ONE_BASED
	startX++;
	startY++;
	endX++;
	endY++;
#endif
	if (winner != EMPTY)
#ifdef M_COORDINATES_SWAPPED
		printf("%s wins: (%d,%d) to (%d,%d)", name[winner], startX, startY, endX, endY);
#else
		printf("%s wins: (%d,%d) to (%d,%d)", name[winner], startY, startX, endY, endX);
#endif
	else
#ifdef M_DRAW_NOT_PRINTED
		return 0;
#elif defined(M_DRAW_MISSPELT)
		printf("Drawn game");
#else
		printf("Draw result");
#endif
#ifdef M_TRAILING_SPACES
	printf(" %s", newline);
#elif !defined(M_NO_LAST_NEWLINE)
	printf("%s", newline);
#endif
	return 0;
}
