// bitboards again, bit 7*column+row
#include <stdint.h>
#include <stdio.h>

typedef uint64_t bits;
#define POP __builtin_popcountll
#define BOTTOM 0x40810204081ULL
#define ALL (BOTTOM * 63)
#define COL(x) (63ULL << 7 * (x))

bits shift(bits b, int n) { return n > 0 ? b << n : b >> -n; }

// one bit for each run of 4+
int fours(bits b) {
  int n = 0;
  for (int s = 1; s <= 8; s += s == 1 ? 5 : 1)
    n += POP(b & b >> s & b >> 2 * s & b >> 3 * s & ~(b << s));
  return n;
}

int eval(bits me, bits you) {
  static int dirs[] = {1, 6, 7, 8, -1, -6, -7, -8}, worth[] = {0, 0, 2, 5, 2};
  bits gaps = ALL & ~(me | you), second = (gaps & ((me | you) + BOTTOM)) << 1;
  int sum = 1000 * fours(me);
  for (int x = 2; x < 5; x++) sum += worth[x] * (POP(me & COL(x)) > POP(you & COL(x)));
  for (int k = 0; k < 8; k++) {
    int s = dirs[k];
    bits two = gaps & shift(me, s) & shift(me, 2 * s);
    bits three = two & shift(me, 3 * s) & ~shift(me, 4 * s);
    sum += 3 * POP(two & ~shift(me, 3 * s) & shift(gaps, -s));
    sum += 20 * POP(three & second) + 9 * POP(three & ~second);
  }
  return sum;
}

bits landing(bits r, bits y, int x) { return ((r | y) + BOTTOM) & COL(x); }
int done(bits r, bits y) { return fours(r) || fours(y) || (r | y) == ALL; }

void dump(bits r, bits y) {
  for (int i = 0; i < 48; i++)
    putchar(i % 7 == 6 ? ' ' : r >> i & 1 ? 'R' : y >> i & 1 ? 'Y' : '.');
  putchar('\n');
}

// score * 8 + (7 - column), so that the max is the leftmost best column
int yellow(bits r, bits y) {
  int max = 0;
  for (int x = 0; x < 7; x++) {
    bits b = landing(r, y, x);
    int key = eval(y | b, r) * 8 + 7 - x;
    if (b && key > max) max = key;
  }
  return max;
}

void game(bits r, bits y) {
  do {
    int pick = -1, lead = 0;
    printf("Move %d: scores ", POP(y) + 1);
    for (int x = 0; x < 7; x++) {
      bits r2 = r | landing(r, y, x);
      if (r2 == r) printf("full");
      else {
        int a = eval(r2, y), b = done(r2, y) ? 0 : yellow(r2, y) / 8;
        printf("%d-%d", a, b);
        if (pick < 0 || a - b > lead) pick = x, lead = a - b;
      }
      printf(x < 6 ? ", " : "\n");
    }
    r |= landing(r, y, pick);
    printf("R selects column %d\n", pick);
    if (!done(r, y)) {
      int key = yellow(r, y);
      printf("Reply score %d\nY selects column %d\n", key / 8, 7 - key % 8);
      y |= landing(r, y, 7 - key % 8);
    }
    dump(r, y);
  } while (!done(r, y));
  puts(fours(r) ? "R wins" : fours(y) ? "Y wins" : "Draw");
}

int main(void) {
  char cmd[9], p = 0, c;
  while (scanf("%8s", cmd) > 0 && *cmd != 'e') {
    bits r = 0, y = 0;
    if (*cmd == 's') scanf(" %c", &p);
    for (int i = 0; i < 42; i++) {
      scanf(" %c", &c);
      r |= (bits)(c == 'R') << (i + i / 6);
      y |= (bits)(c == 'Y') << (i + i / 6);
    }
    dump(r, y);
    if (*cmd == 'p') game(r, y);
    else printf("Player %c scores %d\n", p, p == 'R' ? eval(r, y) : eval(y, r));
  }
}
