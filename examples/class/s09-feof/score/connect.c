#include <stdio.h>

int b[7][6], h[7]; // 0 empty, 1 R, 2 Y
int pieces[3];
int won; // set by calc

int get(int x, int y) {
    if (x < 0 || x >= 7) return -1;
    if (y < 0 || y >= 6) return -1;
    return b[x][y];
}

void push(int x, int p) { b[x][h[x]++] = p; pieces[p]++; }
void pop(int x) { pieces[b[x][--h[x]]]--; b[x][h[x]] = 0; }
int isFull() { return pieces[1] + pieces[2] == 42; }

int calc(int p) {
    int dx[] = {1, 0, 1, 1, -1, 0, -1, -1}, dy[] = {0, 1, 1, -1, 0, -1, -1, 1};
    int s = 0;
    won = 0;
    for (int x = 0; x < 7; x++) {
        int own = 0;
        for (int y = 0; y < h[x]; y++) {
            if (b[x][y] != p) continue;
            own++;
            for (int d = 0; d < 8; d++) {
                int v[6]; // v[1] is this token
                for (int k = 0; k < 6; k++) v[k] = get(x + (k - 1) * dx[d], y + (k - 1) * dy[d]);
                if (v[0] == p || v[2] != p) continue;
                if (v[3] == 0 && v[4] == 0) s += 3;
                if (v[3] == p && v[4] == 0) s += h[x + 3 * dx[d]] + 1 == y + 3 * dy[d] ? 20 : 9;
                if (v[3] == p && v[4] == p && d < 4) { s += 1000; won = 1; }
            }
        }
        if (own * 2 > h[x] && x > 1 && x < 5) s += x % 2 ? 5 : 2;
    }
    return s;
}

void print() {
    for (int x = 0; x < 7; x++) {
        for (int y = 0; y < 6; y++) putchar(".RY"[b[x][y]]);
        printf(x == 6 ? "\n" : " ");
    }
}

int ycol;
int ybest() {
    int m = 0;
    for (int x = 0; x < 7; x++) {
        if (h[x] == 6) continue;
        push(x, 2);
        if (calc(2) >= m) { m = calc(2); ycol = x; }
        pop(x);
    }
    return m;
}

void play() {
    const char *result = 0;
    while (!result) {
        int m = -99999, rcol = 0;
        printf("Move %d: scores ", pieces[2] + 1);
        for (int x = 0; x < 7; x++) {
            if (h[x] < 6) {
                push(x, 1);
                int r = calc(1), y = 0;
                if (!won) y = ybest();
                pop(x);
                printf("%d-%d", r, y);
                if (r - y >= m) { m = r - y; rcol = x; }
            } else printf("full");
            printf(x == 6 ? "\n" : ", ");
        }
        printf("R selects column %d\n", rcol);
        push(rcol, 1);
        calc(1);
        if (won) result = "R wins";
        else if (!isFull()) {
            printf("Reply score %d\n", ybest());
            printf("Y selects column %d\n", ycol);
            push(ycol, 2);
            calc(2);
            if (won) result = "Y wins";
        }
        if (!result && isFull()) result = "Draw";
        print();
    }
    printf("%s\n", result);
}

int main() {
    char cmd[50], who[50], s[50];
    for (;;) {
        if (scanf("%49s", cmd) < 1 || cmd[0] == 'e') return 0;
        if (cmd[0] == 's') scanf("%49s", who);
        for (int x = 0; x < 7; x++) {
            while (h[x]) pop(x);
            scanf("%49s", s);
            for (int y = 0; s[y] >= 'R'; y++) push(x, s[y] == 'R' ? 1 : 2);
        }
        print();
        if (cmd[0] == 's') printf("Player %s scores %d\n", who, calc(who[0] == 'R' ? 1 : 2));
        else play();
    }
}
