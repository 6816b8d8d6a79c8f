// each player's discs are bits in one number: 7 bits per column,
// the 7th always 0 so that lines can't run into the next column
#include <stdint.h>
#include <stdio.h>

uint64_t discs[2];

void draw(void) {
  for (int y = 5; y >= 0; y--) {
    char text[] = ". . . . . . . .";
    for (int x = 0; x < 8; x++) {
      if (discs[0] >> (7 * x + y) & 1) text[2 * x] = 'W';
      if (discs[1] >> (7 * x + y) & 1) text[2 * x] = 'B';
    }
    puts(text);
  }
}

int main(void) {
  FILE *f = fopen("connect1.txt", "r");
  int shifts[] = {1, 6, 7, 8}, x, side = 0;

  for (; fscanf(f, "%d", &x) > 0; side ^= 1) {
    uint64_t bit = 1ULL << 7 * x;
    while (bit & (discs[0] | discs[1])) bit <<= 1;
    discs[side] |= bit;

    for (int k = 0; k < 4; k++) {
      uint64_t twos = discs[side] & discs[side] >> shifts[k];
      uint64_t fours = twos & twos >> 2 * shifts[k];
      if (!fours) continue;
      int lo = __builtin_ctzll(fours), hi = lo + 3 * shifts[k];
      draw();
      printf("%s wins: (%d,%d) to (%d,%d)\n", side ? "Black" : "White",
             5 - hi % 7, hi / 7, 5 - lo % 7, lo / 7);
      return 0;
    }
  }
  draw();
  puts("Draw result");
}
