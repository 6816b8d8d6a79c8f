/* Style: nearly all in main; reads the moves first, keeps the board in a flat 1-D array
   and slides a window of four over the last disc with index steps. */
// pair: M_WRAPS_AROUND M_CRLF
// pair: M_LAST_MOVE_DROPPED M_BLACK_FIRST
// pair: M_MISSES_RIGHT_EDGE M_EXTRA_TEXT
#include <stdio.h>

#ifdef M_SEVEN_COLUMNS
#define W 7
#else
#define W 8
#endif
#define SIZE (6 * W)

#ifdef M_THREE_WINS
#define LEN 3
#else
#define LEN 4
#endif

#ifdef M_LETTER_CASE
#define WHITE 'w'
#define BLACK 'b'
#else
#define WHITE 'W'
#define BLACK 'B'
#endif

#ifdef M_CRLF
#define EOL "\r\n"
#else
#define EOL "\n"
#endif

char b[100];

/* is there a line of p's discs that starts at s? */
int line(int s, int step, char p)
{
  int k, e = s + (LEN - 1) * step;

#ifdef M_MISSES_TOP_EDGE
  if (s / W <= 0 || e >= SIZE) return 0;
#elif defined(M_MISSES_BOTTOM_EDGE)
  if (s < 0 || e / W >= 5) return 0;
#else
  if (s < 0 || e >= SIZE) return 0;
#endif

#ifndef M_WRAPS_AROUND
  /* going right, then going left: must stay on the board */
#ifdef M_MISSES_RIGHT_EDGE
  if ((step == 1 || step == W + 1) && s % W + LEN >= W) return 0;
#else
  if ((step == 1 || step == W + 1) && s % W + LEN > W) return 0;
#endif
#ifdef M_MISSES_LEFT_EDGE
  if (step == W - 1 && s % W <= LEN - 1) return 0;
#else
  if (step == W - 1 && s % W < LEN - 1) return 0;
#endif
#endif

  for (k = 0; k < LEN; k++)
#ifdef M_UNLISTED_ANY_COLOUR_MAKES_A_LINE
    if (b[s + k * step] == '.') return 0;
#else
    if (b[s + k * step] != p) return 0;
#endif
  return 1;
}

int main()
{
  int steps[] = {
#ifndef M_NO_HORIZONTAL
    1,
#endif
#ifndef M_NO_VERTICAL
    W,
#endif
#if !defined(M_NO_RISING) && !defined(M_NO_DIAGONALS)
    W - 1,
#endif
#if !defined(M_NO_FALLING) && !defined(M_NO_DIAGONALS)
    W + 1,
#endif
  };
  int nsteps = sizeof(steps) / sizeof(int);
  int moves[100] = {0};
  int n = 0, i, d, k, pos, s = 0, e = 0, discs = 0;
  char p, win = 0;
  FILE *f;

#ifdef M_EXTRA_TEXT
  printf("Reading moves..." EOL);
#endif

#ifdef M_READS_STDIN
  f = stdin;
#elif defined(M_WRONG_INPUT_FILE)
  f = fopen("input.txt", "r");
#else
  f = fopen("connect1.txt", "r");
#endif
  if (f != NULL) {
#ifdef M_LAST_MOVE_TWICE
    int x = 0;
    while (n < 100 && !feof(f)) {
      fscanf(f, "%d", &x);
      moves[n++] = x;
    }
#else
    while (n < 100 && fscanf(f, "%d", &moves[n]) == 1) n++;
#endif
    fclose(f);
  }

#ifdef M_FIXED_ANSWER
  /* the first example, for testing */
  int test[] = {0, 0, 1, 1, 2, 2, 3};
  for (n = 0; n < 7; n++) moves[n] = test[n];
#endif

  for (i = 0; i < SIZE; i++) b[i] = '.';

#ifdef M_LAST_MOVE_DROPPED
  for (i = 0; i < n - 1; i++) {
#else
  for (i = 0; i < n; i++) {
#endif
#ifdef M_BLACK_FIRST
    p = i % 2 ? WHITE : BLACK;
#elif defined(M_UNLISTED_COLOUR_FOLLOWS_COLUMN)
    p = moves[i] % 2 ? BLACK : WHITE;
#else
    p = i % 2 ? BLACK : WHITE;
#endif
    pos = SIZE - W + moves[i];
    while (pos >= 0 && b[pos] != '.') pos -= W;
    if (pos < 0) continue;
    b[pos] = p;
    discs++;

#ifdef M_ONLY_WHITE_WINS
    p = WHITE;
#elif defined(M_ONLY_BLACK_WINS)
    p = BLACK;
#endif
    for (d = 0; d < nsteps; d++) {
#ifdef M_ONLY_ENDS_AT_LAST_DISC
      for (k = 0; k < LEN; k += LEN - 1) {
#else
      for (k = 0; k < LEN; k++) {
#endif
        if (line(pos - k * steps[d], steps[d], p)) {
          win = p;
          s = pos - k * steps[d];
#ifdef M_UNLISTED_END_POINT_ONE_TOO_FAR
          e = s + LEN * steps[d];
#else
          e = s + (LEN - 1) * steps[d];
#endif
          break;
        }
      }
    }
#ifndef M_PLAYS_ON
    if (win) break;
#endif
  }

  for (i = 0; i < SIZE; i++) {
#ifdef M_UPSIDE_DOWN
    pos = (5 - i / W) * W + i % W;
#else
    pos = i;
#endif
#ifdef M_TRAILING_SPACES
    printf("%c ", b[pos]);
    if (i % W == W - 1) printf(EOL);
#else
    printf("%c%s", b[pos], i % W == W - 1 ? EOL : " ");
#endif
  }

#ifdef M_FULL_BOARD_IS_DRAW
  if (discs == SIZE || !win) {
#else
  if (!win) {
#endif
#ifdef M_DRAW_MISSPELT
    printf("Draw reslut");
#elif !defined(M_DRAW_NOT_PRINTED)
    printf("Draw result");
#endif
  } else {
#ifdef M_WINNER_SWAPPED
    printf("%s wins: ", win == WHITE ? "Black" : "White");
#else
    printf("%s wins: ", win == WHITE ? "White" : "Black");
#endif
#ifdef M_COORDINATES_SWAPPED
    printf("(%d,%d) to (%d,%d)", s % W, s / W, e % W, e / W);
#elif defined(M_COORDINATES_ONE_BASED)
    printf("(%d,%d) to (%d,%d)", s / W + 1, s % W + 1, e / W + 1, e % W + 1);
#else
    printf("(%d,%d) to (%d,%d)", s / W, s % W, e / W, e % W);
#endif
  }
#ifndef M_NO_LAST_NEWLINE
  printf(EOL);
#endif
  return 0;
}
