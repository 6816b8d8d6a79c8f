// Style: a board struct of ints and heights, passed by value; looks out from each empty slot
// in eight directions, tallies what it sees and multiplies by the points at the end.
// pair: M_ONE_END_ONLY M_CRLF
// pair: M_EVERY_COLUMN_MAJORITY M_FOUR_MISVALUED
// pair: M_NO_DIAGONALS M_OTHER_TIE_BREAK
#include <stdio.h>
#include <string.h>

#ifdef M_CRLF
#define ENDL "\r\n"
#else
#define ENDL "\n"
#endif

enum { NOBODY, RED, YELLOW, WALL };

struct Board
{
	int cell[7][6];
	int top[7];
	int used;
};

struct Tally
{
	int centre, sides, pairs, triples, pwps;
};

int Get(const struct Board *b, int x, int y)
{
	if (x < 0 || x >= 7 || y < 0 || y >= 6)
	{
#ifdef M_UNLISTED_OFF_BOARD_IS_EMPTY
		return NOBODY;
#else
		return WALL;
#endif
	}
	return b->cell[x][y];
}

struct Board Drop(struct Board b, int x, int who)
{
	b.cell[x][b.top[x]] = who;
	b.top[x]++;
	b.used++;
	return b;
}

// Tokens in a line that starts one step from (x, y)
int Count(const struct Board *b, int x, int y, int dx, int dy, int who)
{
	if (Get(b, x + dx, y + dy) != who)
		return 0;
	return 1 + Count(b, x + dx, y + dy, dx, dy, who);
}

int Fours(const struct Board *b, int who)
{
	int dx[4] = {1, 0, 1, 1};
	int dy[4] = {0, 1, 1, -1};
	int n = 0;

	for (int x = 0; x < 7; x++)
		for (int y = 0; y < 6; y++)
			for (int d = 0; d < 4; d++)
				if (b->cell[x][y] == who && Get(b, x - dx[d], y - dy[d]) != who
				    && Count(b, x, y, dx[d], dy[d], who) >= 3)
					n++;
	return n;
}

void LookAround(const struct Board *b, int x, int y, int who, struct Tally *t)
{
#ifdef M_ONE_END_ONLY
	for (int dx = 0; dx <= 1; dx++)
#else
	for (int dx = -1; dx <= 1; dx++)
#endif
	{
		for (int dy = -1; dy <= 1; dy++)
		{
#ifdef M_NO_HORIZONTAL
			if (dy == 0)
#elif defined(M_NO_VERTICAL)
			if (dx == 0)
#elif defined(M_NO_RISING)
			if (dx == dy)
#elif defined(M_NO_FALLING)
			if (dx + dy == 0)
#elif defined(M_NO_DIAGONALS)
			if ((dx == 0) == (dy == 0))
#else
			if (dx == 0 && dy == 0)
#endif
				continue;

			int n = Count(b, x, y, dx, dy, who);
			int behind = Get(b, x - dx, y - dy);

			if (n == 2 && behind == NOBODY)
				t->pairs++;
#ifdef M_GAPPED_TRIPLES
			if (n == 2 && behind == who)
				t->triples++;
#endif
			if (n == 3)
			{
#ifdef M_PWP_AS_TRIPLE
				t->triples++;
#else
				if (y == b->top[x] + 1)
					t->pwps++;
				else
					t->triples++;
#endif
			}
		}
	}
}

int Score(struct Board b, int who)
{
	struct Tally t = {0, 0, 0, 0, 0};
	int total = 0;

#ifdef M_EVERY_COLUMN_MAJORITY
	for (int x = 0; x < 7; x++)
#else
	for (int x = 2; x <= 4; x++)
#endif
	{
		int mine = 0;
		for (int y = 0; y < b.top[x]; y++)
			if (b.cell[x][y] == who)
				mine++;
#ifdef M_UNLISTED_COLUMN_POINTS_PER_TOKEN
		int earned = mine;
#else
		int earned = mine > b.top[x] - mine;
#endif
		if (x == 3)
			t.centre += earned;
		else
			t.sides += earned;
	}

	for (int x = 0; x < 7; x++)
		for (int y = b.top[x]; y < 6; y++)
			LookAround(&b, x, y, who, &t);

#ifdef M_CENTRE_MISVALUED
	total += 7 * t.centre;
#elif !defined(M_CENTRE_MISSING)
	total += 5 * t.centre;
#endif
#ifdef M_SIDE_MISVALUED
	total += 5 * t.sides;
#elif !defined(M_SIDE_MISSING)
	total += 2 * t.sides;
#endif
#ifdef M_PAIR_MISVALUED
	total += t.pairs;
#elif !defined(M_PAIR_MISSING)
	total += 3 * t.pairs;
#endif
#ifdef M_TRIPLE_MISVALUED
	total += 8 * t.triples;
#elif !defined(M_TRIPLE_MISSING)
	total += 9 * t.triples;
#endif
#ifdef M_PWP_MISVALUED
	total += 11 * t.pwps;
#elif !defined(M_PWP_MISSING)
	total += 20 * t.pwps;
#endif
#ifdef M_FOUR_MISVALUED
	total += 500 * Fours(&b, who);
#elif !defined(M_FOUR_MISSING)
	total += 1000 * Fours(&b, who);
#endif
	return total;
}

struct Board ReadBoard(void)
{
	struct Board b = {0};
	char word[16] = "";

	for (int x = 0; x < 7; x++)
	{
		scanf("%15s", word);
		for (int y = 0; y < 6 && word[y] != '.'; y++)
			b = Drop(b, x, word[y] == 'R' ? RED : YELLOW);
	}
	return b;
}

void PrintBoard(struct Board b)
{
#ifdef M_LETTER_CASE
	const char *letter = ".ry";
#else
	const char *letter = ".RY";
#endif

	for (int x = 0; x < 7; x++)
	{
		for (int y = 0; y < 6; y++)
			printf("%c", letter[b.cell[x][y]]);
		printf("%s", x < 6 ? " " : ENDL);
	}
}

int GameOver(struct Board b)
{
	return b.used == 42 || Fours(&b, RED) > 0 || Fours(&b, YELLOW) > 0;
}

int YellowChoice(struct Board b)
{
	int best = -1, choice = 0;

#ifdef M_OTHER_TIE_BREAK
	for (int x = 6; x >= 0; x--)
#else
	for (int x = 0; x < 7; x++)
#endif
	{
		if (b.top[x] < 6)
		{
			int s = Score(Drop(b, x, YELLOW), YELLOW);
			if (s > best)
			{
				best = s;
				choice = x;
			}
		}
	}
	return choice;
}

void Play(struct Board b)
{
	do
	{
		int move = 1, best = -99999, choice = 0;

		for (int x = 0; x < 7; x++)
			for (int y = 0; y < 6; y++)
				if (b.cell[x][y] == YELLOW)
					move++;

		printf("Move %d: scores ", move);
		for (int x = 0; x < 7; x++)
		{
			if (b.top[x] == 6)
			{
				printf("full");
			}
			else
			{
				struct Board next = Drop(b, x, RED);
				int r = Score(next, RED), y = 0;

				if (!GameOver(next))
#ifdef M_UNLISTED_REPLY_NOT_TRIED
					y = Score(next, YELLOW);
#else
					y = Score(Drop(next, YellowChoice(next), YELLOW), YELLOW);
#endif
				printf("%d-%d", r, y);
#ifdef M_OTHER_TIE_BREAK
				if (r - y >= best)
#else
				if (r - y > best)
#endif
				{
					best = r - y;
					choice = x;
				}
			}
#ifdef M_TRAILING_SPACES
			printf("%s", x < 6 ? ", " : " " ENDL);
#else
			printf("%s", x < 6 ? ", " : ENDL);
#endif
		}

		printf("R selects column %d" ENDL, choice);
		b = Drop(b, choice, RED);
		if (!GameOver(b))
		{
			choice = YellowChoice(b);
			b = Drop(b, choice, YELLOW);
			printf("Reply score %d" ENDL, Score(b, YELLOW));
			printf("Y selects column %d" ENDL, choice);
		}
		PrintBoard(b);
	} while (!GameOver(b));

	if (Fours(&b, RED) > 0)
		printf("R wins" ENDL);
	else if (Fours(&b, YELLOW) > 0)
		printf("Y wins" ENDL);
	else
		printf("Draw" ENDL);
}

int main(void)
{
	char word[16], name[16];

#ifdef M_EXTRA_TEXT
	printf("Welcome to Connect Four!" ENDL);
#endif
	while (scanf("%15s", word) == 1)
	{
		if (strcmp(word, "end") == 0)
			break;

		if (strcmp(word, "score") == 0)
		{
			scanf("%15s", name);
#ifdef M_WRONG_PLAYER
			int who = strcmp(name, "R") ? RED : YELLOW;
#else
			int who = strcmp(name, "R") == 0 ? RED : YELLOW;
#endif
			struct Board b = ReadBoard();

			PrintBoard(b);
#ifdef M_TRAILING_SPACES
			printf("Player %s scores %d " ENDL, name, Score(b, who));
#else
			printf("Player %s scores %d" ENDL, name, Score(b, who));
#endif
#ifdef M_FIRST_BOARD_ONLY
			break;
#endif
		}
#ifndef M_NO_PLAY
		else if (strcmp(word, "play") == 0)
		{
			struct Board b = ReadBoard();

			PrintBoard(b);
			Play(b);
#ifdef M_FIRST_BOARD_ONLY
			break;
#endif
		}
#endif
	}
	return 0;
}
