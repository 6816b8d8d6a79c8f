/* The `main` of a file of unit tests. It runs the one test whose number is on stdin, and leaves a file
 * that says how that went. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define RESULT_FILE "c4grade-result"

/* Gives the word for a pass, or else says why not. */
const char *c4grade_run_test(int number);

static char values[1000];
static FILE *result;

__attribute__((weak)) void setUp(void)
{
}

__attribute__((weak)) void tearDown(void)
{
}

void c4grade_stop(const char *words)
{
    if (result) {
        fputs(words, result);
        fputs(values, result);
        fclose(result);
    }
    exit(0);
}

void c4grade_missing(const char *name)
{
    char words[400];
    values[0] = '\0';
    snprintf(words, sizeof words, "It needs `%s`, which is not in your program. Check its spelling, that it is not `static`, and that its file compiles.", name);
    c4grade_stop(words);
}

void c4grade_forget(void)
{
    values[0] = '\0';
}

static char *next_value(const char *code)
{
    size_t used = strlen(values);
    if (used > sizeof values - 300) {
        used = 0;
    }
    return values + used + sprintf(values + used, " `%.100s` is ", code);
}

#define NOTE(name, type, conversion) \
    type c4grade_##name(const char *code, type value) \
    { \
        sprintf(next_value(code), conversion ".", value); \
        return value; \
    }
NOTE(int, int, "%d")
NOTE(unsigned, unsigned, "%u")
NOTE(long, long, "%ld")
NOTE(unsigned_long, unsigned long, "%lu")
NOTE(long_long, long long, "%lld")
NOTE(unsigned_long_long, unsigned long long, "%llu")
NOTE(float, float, "%.9g")
NOTE(double, double, "%.15g")
NOTE(long_double, long double, "%.18Lg")

const volatile void *c4grade_pointer(const char *code, const volatile void *value)
{
    strcpy(next_value(code), value ? "not NULL." : "NULL.");
    return value;
}

const char *c4grade_text(const char *code, const char *value)
{
    if (!value) {
        c4grade_pointer(code, value);
        c4grade_stop("The test needs a string.");
    }
    sprintf(next_value(code), "\"%.120s\".", value);
    return value;
}

int main(void)
{
    int number = -1;
    const char *words;
    /* The test may leave the folder, or use up the descriptors. */
    result = fopen(RESULT_FILE, "w");
    if (scanf("%d ", &number) != 1) {
        return 1;
    }
    words = c4grade_run_test(number);
    c4grade_forget();
    c4grade_stop(words);
    return 0;
}
