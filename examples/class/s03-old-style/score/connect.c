/* connect.c -- score only, no play */
#include <stdio.h>

char ln[128];

at(c, r)
{
	return c < 0 || c > 6 || r < 0 || r > 5 ? 0 : ln[c * 7 + r];
}

ray(c, r, dc, dr, p)
{
	return at(c, r) == p ? 1 + ray(c + dc, r + dr, dc, dr, p) : 0;
}

value(p)
{
	int c, r, d, dc, dr, lead, v = 0;

	for (c = 0; c < 7; c++) {
		for (lead = r = 0; r < 6; r++) {
			if (at(c, r) != '.')
				lead += at(c, r) == p ? 1 : -1;
			for (d = 0; d < 9; d++) {
				dc = d / 3 - 1;
				dr = d % 3 - 1;
				if (d == 4 || at(c - dc, r - dr) == p)
					continue;
				switch (ray(c, r, dc, dr, p)) {
				case 0:
				case 1:
					break;
				case 2:
					if (at(c - dc, r - dr) == '.' && at(c - 2 * dc, r - 2 * dr) == '.')
						v += 3;
					break;
				case 3:
					if (at(c - dc, r - dr) == '.')
						v += at(c - dc, r - dr - 1) == '.' && at(c - dc, r - dr - 2) != '.' ? 20 : 9;
					break;
				default:
					v += 500;	/* seen from both ends */
				}
			}
		}
		if (lead > 0)
			v += "0025200"[c] - '0';
	}
	return v;
}

main()
{
	char cmd[128];

	while (fgets(cmd, sizeof cmd, stdin) && strncmp(cmd, "end", 3)) {
		fgets(ln, sizeof ln, stdin);
		fputs(ln, stdout);
		if (cmd[0] == 's')
			printf("Player %c scores %d\n", cmd[6], value(cmd[6]));
	}
	exit(0);
}
