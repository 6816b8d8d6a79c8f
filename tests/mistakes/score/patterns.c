/* Style: a top-down grid read with fgets; copies each row, column and diagonal into a string
   and matches patterns such as "-xxx." against it, with the points as bare numbers. */
// pair: M_NO_FALLING M_SIDE_MISSING
// pair: M_GAPPED_TRIPLES M_LETTER_CASE
// pair: M_TRIPLE_MISVALUED M_FIRST_BOARD_ONLY
#include <stdio.h>
#include <string.h>

char grid[6][7];    /* grid[0] is the top row */
int fours;          /* lines of four that the last evaluate() saw */

void newline(void) {
#ifdef M_CRLF
  printf("\r\n");
#else
  printf("\n");
#endif
}

/* the lowest free row of a column, -1 if it is full */
int free_row(int col) {
  int row = 5;
  while (row >= 0 && grid[row][col] != '.') row--;
  return row;
}

/* in a pattern, '-' stands for anything that is not mine */
int match(const char *s, const char *pattern) {
  for (int i = 0; pattern[i] != '\0'; i++) {
    if (s[i] == '\0') return 0;
    if (pattern[i] == '-' ? s[i] == 'x' : s[i] != pattern[i]) return 0;
  }
  return 1;
}

/* (row, col) is the empty slot that would make four */
int triple_points(int row, int col) {
#ifndef M_PWP_AS_TRIPLE
#ifdef M_UNLISTED_PWP_ON_LOWEST_SLOT
  if (row == free_row(col)) {
#else
  if (row == free_row(col) - 1) {
#endif
#ifdef M_PWP_MISSING
    return 0;
#elif defined(M_PWP_MISVALUED)
    return 9 + 20;
#else
    return 20;
#endif
  }
#endif
#ifdef M_TRIPLE_MISSING
  return 0;
#elif defined(M_TRIPLE_MISVALUED)
  return 6;
#else
  return 9;
#endif
}

int line_points(int row, int col, int drow, int dcol, char me) {
  char s[12];
  int rows[12] = {0}, cols[12] = {0};
  int n = 0, points = 0, pairs = 0;

  /* x is mine, o is the other player's, | is the edge */
  s[n++] = '|';
  while (row >= 0 && row < 6 && col >= 0 && col < 7) {
    if (grid[row][col] == '.') s[n] = '.';
    else if (grid[row][col] == me) s[n] = 'x';
    else s[n] = 'o';
    rows[n] = row;
    cols[n] = col;
    n++;
    row += drow;
    col += dcol;
  }
  s[n++] = '|';
  s[n] = '\0';

  for (int i = 0; i < n; i++) {
    if (match(s + i, "-xxxx")) fours++;
#ifdef M_UNLISTED_TRIPLE_ALSO_A_PAIR
    if (match(s + i, "xx..")) pairs++;
    if (match(s + i, "..xx")) pairs++;
#else
    if (match(s + i, "-xx..")) pairs++;
#ifndef M_ONE_END_ONLY
    if (match(s + i, "..xx-")) pairs++;
#endif
#endif
    if (match(s + i, "-xxx.")) points += triple_points(rows[i + 4], cols[i + 4]);
#ifndef M_ONE_END_ONLY
    if (match(s + i, ".xxx-")) points += triple_points(rows[i], cols[i]);
#endif
#ifdef M_GAPPED_TRIPLES
    if (match(s + i, "xx.x")) points += triple_points(rows[i + 2], cols[i + 2]);
    if (match(s + i, "x.xx")) points += triple_points(rows[i + 1], cols[i + 1]);
#endif
  }
#ifdef M_PAIR_MISVALUED
  points += pairs * 4;
#elif !defined(M_PAIR_MISSING)
  points += pairs * 3;
#endif
  return points;
}

int evaluate(char me) {
#ifdef M_CENTRE_MISSING
  int bonus[7] = {0, 0, 2, 0, 2, 0, 0};
#elif defined(M_CENTRE_MISVALUED)
  int bonus[7] = {0, 0, 2, 3, 2, 0, 0};
#elif defined(M_SIDE_MISSING)
  int bonus[7] = {0, 0, 0, 5, 0, 0, 0};
#elif defined(M_SIDE_MISVALUED)
  int bonus[7] = {0, 0, 1, 5, 1, 0, 0};
#elif defined(M_EVERY_COLUMN_MAJORITY)
  int bonus[7] = {2, 2, 2, 5, 2, 2, 2};
#else
  int bonus[7] = {0, 0, 2, 5, 2, 0, 0};
#endif
  int points = 0;

  for (int col = 0; col < 7; col++) {
    int lead = 0;
    for (int row = 0; row < 6; row++) {
      if (grid[row][col] == me) lead++;
      else if (grid[row][col] != '.') lead--;
    }
    if (lead > 0) points += bonus[col];
  }

  fours = 0;
#ifndef M_NO_HORIZONTAL
  for (int row = 0; row < 6; row++) points += line_points(row, 0, 0, 1, me);
#endif
#ifndef M_NO_VERTICAL
  for (int col = 0; col < 7; col++) points += line_points(5, col, -1, 0, me);
#endif
#if !defined(M_NO_FALLING) && !defined(M_NO_DIAGONALS)
  for (int row = 0; row < 6; row++) points += line_points(row, 0, 1, 1, me);
  for (int col = 1; col < 7; col++) points += line_points(0, col, 1, 1, me);
#endif
#if !defined(M_NO_RISING) && !defined(M_NO_DIAGONALS)
  for (int row = 0; row < 6; row++) points += line_points(row, 0, -1, 1, me);
  for (int col = 1; col < 7; col++) points += line_points(5, col, -1, 1, me);
#endif
#ifdef M_FOUR_MISVALUED
  points += fours * 10000;
#elif !defined(M_FOUR_MISSING)
  points += fours * 1000;
#endif
  return points;
}

int count(char what) {
  int n = 0;
  for (int row = 0; row < 6; row++)
    for (int col = 0; col < 7; col++)
      if (grid[row][col] == what) n++;
  return n;
}

void read_grid(void) {
  char text[100] = "";
  fgets(text, sizeof text, stdin);
  for (int col = 0; col < 7; col++)
    for (int row = 0; row < 6; row++)
      grid[5 - row][col] = text[col * 7 + row];
}

void print_grid(void) {
  for (int col = 0; col < 7; col++) {
    for (int row = 5; row >= 0; row--) putchar(grid[row][col]);
#ifdef M_TRAILING_SPACES
    putchar(' ');
#else
    if (col != 6) putchar(' ');
#endif
  }
  newline();
}

void play_game(void) {
  const char *result = NULL;

  while (result == NULL) {
    int red[7] = {0}, yellow[7] = {0}, answer[7] = {0};
    int pick = -1;

    for (int a = 0; a < 7; a++) {
      int ra = free_row(a);
      if (ra < 0) continue;
      grid[ra][a] = 'R';
      red[a] = evaluate('R');
      answer[a] = -1;
      if (fours == 0) {
        for (int b = 0; b < 7; b++) {
          int rb = free_row(b);
          if (rb < 0) continue;
          grid[rb][b] = 'Y';
          int s = evaluate('Y');
          grid[rb][b] = '.';
          if (answer[a] < 0 || s > yellow[a]) {
            yellow[a] = s;
            answer[a] = b;
          }
        }
      }
      grid[ra][a] = '.';
#ifdef M_OTHER_TIE_BREAK
      if (pick < 0 || red[a] - yellow[a] >= red[pick] - yellow[pick]) pick = a;
#elif defined(M_UNLISTED_RED_IGNORES_REPLY)
      if (pick < 0 || red[a] > red[pick]) pick = a;
#else
      if (pick < 0 || red[a] - yellow[a] > red[pick] - yellow[pick]) pick = a;
#endif
    }

    printf("Move %d: scores", count('Y') + 1);
    for (int a = 0; a < 7; a++) {
      if (free_row(a) < 0) printf(" full");
      else printf(" %d-%d", red[a], yellow[a]);
      if (a != 6) putchar(',');
    }
    newline();
    printf("R selects column %d", pick);
    newline();
    grid[free_row(pick)][pick] = 'R';
    evaluate('R');
    if (fours > 0) {
      result = "R wins";
    } else if (answer[pick] >= 0) {
#ifdef M_LETTER_CASE
      printf("Reply Score %d", yellow[pick]);
#else
      printf("Reply score %d", yellow[pick]);
#endif
      newline();
      printf("Y selects column %d", answer[pick]);
      newline();
      grid[free_row(answer[pick])][answer[pick]] = 'Y';
      evaluate('Y');
      if (fours > 0) result = "Y wins";
    }
    if (result == NULL && count('.') == 0) result = "Draw";
    print_grid();
  }
  printf("%s", result);
}

/* returns 0 when there are no more commands */
int next_command(char *text) {
#ifdef M_EXTRA_TEXT
  printf("Enter command: ");
#endif
  return fgets(text, 100, stdin) != NULL && strncmp(text, "end", 3) != 0;
}

int main(void) {
  char text[100];
  int more = next_command(text);

#ifdef M_FIRST_BOARD_ONLY
  if (more) {
#else
  while (more) {
#endif
    read_grid();
    if (text[0] == 's') {
      print_grid();
#ifdef M_WRONG_PLAYER
      int points = evaluate(text[6] == 'R' ? 'Y' : 'R');
#else
      int points = evaluate(text[6]);
#endif
#ifdef M_LETTER_CASE
      printf("Player %c Scores %d", text[6], points);
#else
      printf("Player %c scores %d", text[6], points);
#endif
    } else {
#ifdef M_NO_PLAY
      printf("play is not implemented");
#else
      print_grid();
      play_game();
#endif
    }
#ifdef M_NO_LAST_NEWLINE
    more = next_command(text);
    if (more) newline();
#else
    newline();
    more = next_command(text);
#endif
  }
  return 0;
}
