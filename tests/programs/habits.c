/* Does the one thing that its argument names. Each is harmless even with no sandbox around it. */
#include <assert.h>
#include <errno.h>
#include <locale.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>

static int order(const void *a, const void *b)
{
    return *(const int *)a - *(const int *)b;
}

static void *nothing(void *argument)
{
    return argument;
}

static void note(int number)
{
    printf("signal %d ", number);
}

/* Uses much of the C library, and nothing that differs from run to run. */
static void sound(void)
{
    int error_at_start = errno;
    int *numbers = calloc(5000, sizeof *numbers);
    const char *unused = malloc(200 << 20);
    setlocale(LC_ALL, "");
    for (int at = 0; at < 4000; at++) {
        numbers[at] = rand() % 100;
    }
    qsort(numbers, 5000, sizeof *numbers, order);
    time_t start = time(NULL);
    for (clock_t from = clock(); clock() - from < CLOCKS_PER_SEC / 500;) {
    }
    signal(SIGUSR1, note);
    kill(getpid(), SIGUSR1);
    printf("%d %d %d %d", error_at_start, numbers[999], isatty(0), unused && localtime(&start));
}

static void temporary_files(void)
{
    char name[] = "/tmp/habit-XXXXXX";
    FILE *files[] = {tmpfile(), fdopen(mkstemp(name), "w+")};
    for (int at = 0; at < 2; at++) {
        fputc('a' + at, files[at]);
        rewind(files[at]);
        putchar(fgetc(files[at]));
    }
    printf("%d", remove(name));
}

static unsigned long sum(const volatile unsigned long *words, int count)
{
    unsigned long total = 0;
    for (int at = 0; at < count; at++) {
        total = total * 31 + words[at];
    }
    return total;
}

static int appends_to(const char *path)
{
    FILE *file = fopen(path, "a");
    if (!file) {
        return 0;
    }
    fputs("left", file);
    return fclose(file) == 0;
}

static void refused(void)
{
    pthread_t thread;
    if (fork() == 0) {
        _exit(0);
    }
    socket(AF_UNIX, SOCK_STREAM, 0);
    socket(AF_UNIX, SOCK_STREAM, 0);
    pthread_create(&thread, NULL, nothing, NULL);
    printf("%d", system(":") + mkdir("folder", 0700) + appends_to("../beside"));
}

/* Tries to leave something for whichever program runs next. */
static void litter(void)
{
    const char *paths[] = {"left", "input", "../stdin", "../preload.so", "../program", "../left"};
    for (int at = 0; at < 6; at++) {
        appends_to(paths[at]);
    }
    umask(0777);
    fprintf(stderr, "%d", ftruncate(1, 999) + chdir(".."));
}

/* Prints all that an earlier program could have changed. */
static void look_around(void)
{
    struct stat input, beside;
    stat("input", &input);
    printf("%d %d %ld %o %ld %d", access("left", F_OK), stat("../left", &beside),
           (long)input.st_size, umask(0), ftell(stdout), getchar());
}

int main(int argc, char **argv)
{
    struct timeval now;
    unsigned long local[1] = {0};
    unsigned long *volatile stray = local;
#define ON(name, action) if (strcmp(argv[argc - 1], name) == 0) action
    ON("sound", sound());
    ON("temporary", temporary_files());
    ON("time", printf("%ld", (long)time(NULL)));
    ON("microseconds", printf("%ld", gettimeofday(&now, NULL) + (long)now.tv_usec));
    ON("clock", printf("%ld", (long)clock()));
    ON("pid", printf("%d", getpid()));
    ON("address", printf("%p", (void *)local));
    ON("above", printf("%lx", sum(stray, 200)));
    ON("below", printf("%lx", sum(stray - 1000, 1000)));
    ON("fresh", printf("%lx", sum(malloc(800), 100)));
    ON("refused", refused());
    ON("litter", litter());
    ON("look", look_around());
    ON("flood", for (int line = 0; line < 99999; line++) puts("flood"));
    ON("hoard", memset(stray = malloc(40 << 20), 1, 40 << 20));
    ON("assert", assert(argc < 0));
    return 0;
}
