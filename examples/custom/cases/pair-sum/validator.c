/* Accepts any right pair. Run as: validator INPUT ANSWER FEEDBACK_DIR/ < OUTPUT */
#include <stdio.h>
#include <string.h>

enum { FAILED = 1, ACCEPTED = 42, REJECTED = 43 };

static int reject(const char *folder, const char *message)
{
    char path[512];
    snprintf(path, sizeof path, "%steammessage.txt", folder);
    FILE *out = fopen(path, "w");
    if (!out) {
        return FAILED;
    }
    fputs(message, out);
    fclose(out);
    return REJECTED;
}

int main(int argc, char **argv)
{
    if (argc < 4) {
        return FAILED;
    }
    FILE *input = fopen(argv[1], "r"), *answer = fopen(argv[2], "r");
    int target, count, numbers[100], first, second;
    char expected[16], word[16];
    if (!input || !answer || fscanf(input, "%d %d", &target, &count) != 2
        || fscanf(answer, "%15s", expected) != 1) {
        return FAILED;
    }
    for (int i = 0; i < count && i < 100; i++) {
        if (fscanf(input, "%d", &numbers[i]) != 1) {
            return FAILED;
        }
    }

    if (strcmp(expected, "none") == 0) {
        if (scanf("%15s", word) != 1 || strcmp(word, "none") != 0) {
            return reject(argv[3], "No two entries add up to the target, so print `none`.");
        }
    } else if (scanf("%d %d", &first, &second) != 2) {
        return reject(argv[3], "There is a pair, so print two positions.");
    } else if (first < 0 || first >= count || second < 0 || second >= count || first == second) {
        return reject(argv[3], "Those are not two different positions in the list.");
    } else if (numbers[first] + numbers[second] != target) {
        return reject(argv[3], "Those two entries do not add up to the target.");
    }
    return scanf("%15s", word) == 1 ? reject(argv[3], "Print nothing after the answer.") : ACCEPTED;
}
