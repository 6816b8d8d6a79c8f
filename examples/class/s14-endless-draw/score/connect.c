#include <stdio.h>

char b[49];

// what is n jumps away from pos (the spaces between columns work as walls)
char peek(int pos, int jump, int n)
{
  pos += jump * n;
  return (pos < 0 || pos > 47) ? ' ' : b[pos];
}

int main()
{
  int jump[4] = {1, 6, 7, 8};
  char me;

  // one board to score
  if (scanf("score %c %48[^\n]", &me, b) != 2)
    return 0;

  int sum = 0, middle[7] = {0};
  for (int pos = 0; pos < 48; pos++)
  {
    if (b[pos] == me) middle[pos / 7] += 1;
    else if (b[pos] > 'A') middle[pos / 7] -= 1;

    for (int j = 0; j < 4; j++)
    {
      int n = 0;
      while (peek(pos, jump[j], -1) != me && peek(pos, jump[j], n) == me) n++;
      if (n > 3) sum += 1000;

      for (int side = -1; side <= 1 && (n == 2 || n == 3); side += 2)
      {
        int k = side < 0 ? -1 : n;
        int gap = pos + jump[j] * k;
        if (peek(pos, jump[j], k) != '.') continue;
        if (n == 2) sum += peek(gap, jump[j], side) == '.' ? 3 : 0;
        else if (peek(gap, 1, -1) == '.' && peek(gap, 1, -2) != '.') sum += 20;
        else sum += 9;
      }
    }
  }
  sum += (middle[2] > 0) * 2 + (middle[3] > 0) * 5 + (middle[4] > 0) * 2;

  printf("%s\n", b);
  printf("Player %c scores %d\n", me, sum);
  return 0;
}
