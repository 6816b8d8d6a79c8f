/* connect.c -- replay a game */
#include <stdio.h>

typedef int bool;
char g[6][8];

run(r, c, dr, dc, p)
{
	if (r < 0 || r > 5 || c < 0 || c > 7 || g[r][c] != p)
		return 0;
	return 1 + run(r + dr, c + dc, dr, dc, p);
}

main()
{
	FILE *fp;
	register n, r, d;
	int c;
	bool black = 0;

	if ((fp = fopen("connect1.txt", "r")) == NULL)
		exit(1);
	while ((c = getc(fp)) != EOF) {
		if (!isdigit(c))
			continue;
		c -= '0';
		for (r = 5; g[r][c]; r--)
			;
		g[r][c] = "WB"[black];
		for (n = 0; n < 48; n++)
			for (d = 5; d < 9; d++)
				if (run(n / 8, n % 8, d / 3 - 1, d % 3 - 1, "WB"[black]) == 4)
					goto won;
		black = !black;
	}
	grid();
	printf("Draw result\n");
	exit(0);
won:
	grid();
	printf(black ? "Black" : "White");
	printf(" wins: (%d,%d)", n / 8, n % 8);
	printf(" to (%d,%d)\n", n / 8 + 3 * (d / 3 - 1), n % 8 + 3 * (d % 3 - 1));
	exit(0);
}

grid()
{
	int n;

	for (n = 0; n < 48; n++) {
		putchar(g[n / 8][n % 8] ? g[n / 8][n % 8] : '.');
		putchar(n % 8 == 7 ? '\n' : ' ');
	}
	return 0;
}
