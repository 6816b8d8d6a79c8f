#include <stdio.h>

// the board is stored as 6 rows of 9, the 9th is a wall so that lines can't wrap
char b[] = "........|........|........|........|........|........|";

int main()
{
  FILE *game = fopen("connect1.txt", "r");
  int jump[4] = {1, 8, 9, 10};
  int over = 0, head = 0, tail = 0, pos;
  char now = 'B';

  // keep going until somebody wins
  while (!over)
  {
    if (fscanf(game, "%d", &pos) != 1)
      continue; // skip anything that isn't a move

    now = (now == 'B') ? 'W' : 'B';
    for (pos += 45; b[pos] != '.'; pos -= 9) {}
    b[pos] = now;

    for (int j = 0; j < 4 && !over; j++)
    {
      head = tail = pos;
      while (head >= jump[j] && b[head - jump[j]] == now) head -= jump[j];
      while (tail + jump[j] < 54 && b[tail + jump[j]] == now) tail += jump[j];
      over = tail - head >= 3 * jump[j];
      tail = head + 3 * jump[j];
    }
  }

  for (pos = 0; pos < 54; pos++)
  {
    if (b[pos] == '|') printf("\n");
    else if (pos % 9 == 0) printf("%c", b[pos]);
    else printf(" %c", b[pos]);
  }
  if (!over) printf("Draw result\n");
  else if (now == 'W') printf("White wins: (%d,%d) to (%d,%d)\n", head / 9, head % 9, tail / 9, tail % 9);
  else printf("Black wins: (%d,%d) to (%d,%d)\n", head / 9, head % 9, tail / 9, tail % 9);
  return 0;
}
