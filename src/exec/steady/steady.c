/* Loaded into a student's program before it starts. It gives the program the same clock, process
 * id and stack in every run, and temporary files that it is allowed to make. A program that
 * goes round these is still confined, and only loses the comfort. Only server.c guards anything.
 *
 * A program may have a `malloc` or an `unlink` of its own, so the library's are reached by REAL. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#define REAL(function) ((__typeof__(&function))dlsym(RTLD_NEXT, #function))

#define BILLION 1000000000LL
/* Noon on 1 January 2025. */
#define START_OF_TIME 1735732800LL
/* No process has an id this large, so a signal sent to it can never reach one. */
#define FIRST_PID 5000000
#define CUSHION_WORDS 2048
#define DIRTY_BYTES (96 << 10)
#define DIRT 0xA5A5A5A5A5A5A5A5ULL

typedef int Main(int, char **, char **);

int __libc_start_main(Main *first, int argc, char **argv, void *init, void *fini, void *end, void *top);

/* A fork server looks these two up once, for all its runs. */
static __typeof__(&__libc_start_main) start_c_library;
static __typeof__(&fopen) open_file;
static Main *programs_main;
/* 0 in an ordinary run. Anything else perturbs it. */
static unsigned seed;
static int is_watched;
/* Whether the program has memory that loops.c cannot find. */
static int has_mapped;

void watch_for_loop(void);
void prepare_for_loops(void);

/* `start` ends in `=`. The C library may not be ready yet. */
static char *find_variable(char **environment, const char *start)
{
    for (; *environment; environment++) {
        const char *name = start;
        char *text = *environment;
        for (; *name && *name == *text; name++) {
            text++;
        }
        if (!*name && *text) {
            return text;
        }
    }
    return NULL;
}

/* C4GRADE_RUN is `w` in a run that is watched for a loop, `s` in a fork server, `t` in a run of
 * several processes or threads, or else `-`, and then the seed. */
static char *find_settings(char **environment)
{
    return find_variable(environment, "C4GRADE_RUN=");
}

static void read_settings(char **environment)
{
    const char *text = find_settings(environment);
    if (text) {
        is_watched = *text++ == 'w';
        for (; *text; text++) {
            seed = seed * 10 + (unsigned)(*text - '0');
        }
    }
}

/* Processes and threads need their true ids, shared pages, and the true clock to wait by. */
static int is_in_tree(void)
{
    static char letter;
    if (!letter && environ) {
        const char *settings = find_settings(environ);
        letter = settings ? *settings : 't';
    }
    return letter == 't';
}

static void fill(volatile unsigned long long *words, size_t count, unsigned long long value)
{
    for (size_t at = 0; at < count; at++) {
        /* In a forked run each page that is written must first be copied, so it looks first. */
        /* cppcheck-suppress [uninitvar, ctuuninitvar] */
        if (words[at] != value) {
            words[at] = value;
        }
    }
}

/* Only the start of each, since touching all that a program reserves would cost it memory. */
__attribute__((noinline)) static void dirty_heap_and_stack(void)
{
    static void *volatile moves_the_heap;
    moves_the_heap = REAL(malloc)(2048 + seed % 64 * 16);
    void *block = moves_the_heap ? REAL(malloc)(DIRTY_BYTES) : NULL;
    if (block) {
        fill(block, DIRTY_BYTES / 8, DIRT);
        REAL(free)(block);
    }
    volatile unsigned long long stack[DIRTY_BYTES / 8];
    fill(stack, DIRTY_BYTES / 8, DIRT);
}

/* The C library leaves random bytes on the stack. The cushion covers them, and is what a stray
 * read past the variables of `main` then finds. */
static int start_main(int argc, char **argv, char **environment)
{
    read_settings(environment);
    /* The program may yet clear its environment. */
    is_in_tree();
    size_t words = CUSHION_WORDS - (seed ? 2 + seed % 64 * 2 : 0);
    volatile unsigned long long cushion[words];
    fill(cushion, words, seed ? DIRT : 0);
    if (seed) {
        dirty_heap_and_stack();
    }
    if (is_watched) {
        watch_for_loop();
    }
    errno = 0;
    int status = programs_main(argc, argv, environment);
    fill(cushion, 1, 0);
    return status;
}

int __libc_start_main(Main *first, int argc, char **argv, void *init, void *fini, void *end, void *top)
{
#ifdef __x86_64__
    /* The stack guard is random, and the library's functions leave copies of it behind. No function
     * that will check it is running yet. */
    __asm__ volatile("movq %0, %%fs:0x28" : : "r"(0x5EED5EED5EED5E00ULL));
#endif
    programs_main = first;
    return (start_c_library ? start_c_library : REAL(__libc_start_main))(start_main, argc, argv, init, fini, end, top);
}

/* A clock's first reading is fixed, and from there it runs at the true rate. All lie in the past,
 * so that a sleep until a set time ends. */
static long long nanoseconds(clockid_t which)
{
    static struct {
        int is_read;
        long long first;
    } clocks[3];
    int is_calendar = which == CLOCK_REALTIME || which == CLOCK_REALTIME_COARSE;
    int is_cpu = which == CLOCK_PROCESS_CPUTIME_ID || which == CLOCK_THREAD_CPUTIME_ID;
    int kind = is_calendar ? 0 : is_cpu ? 1 : 2;
    const long long starts[] = {
        (START_OF_TIME - seed % 20000000) * BILLION + seed % BILLION,
        (1000 + (seed ? 1 + seed % 999 : 0)) * 1000LL,
        BILLION + seed,
    };
    static __typeof__(&clock_gettime) read_clock;
    if (!read_clock) {
        read_clock = REAL(clock_gettime);
    }
    struct timespec now = {0, 0};
    if (is_in_tree()) {
        read_clock(which, &now);
        return now.tv_sec * BILLION + now.tv_nsec;
    }
    read_clock(is_cpu ? CLOCK_PROCESS_CPUTIME_ID : CLOCK_MONOTONIC, &now);
    long long reading = now.tv_sec * BILLION + now.tv_nsec;
    if (!clocks[kind].is_read) {
        clocks[kind].is_read = 1;
        clocks[kind].first = reading;
    }
    return starts[kind] + reading - clocks[kind].first;
}

static void read_into(struct timespec *result, clockid_t which)
{
    long long now = nanoseconds(which);
    result->tv_sec = now / BILLION;
    result->tv_nsec = now % BILLION;
}

int clock_gettime(clockid_t which, struct timespec *result)
{
    read_into(result, which);
    return 0;
}

int timespec_get(struct timespec *result, int base)
{
    read_into(result, CLOCK_REALTIME);
    return base;
}

/* Its parameters' types differ between C libraries, so <sys/time.h> is left out. */
int gettimeofday(struct timeval *result, void *zone)
{
    (void)zone;
    long long now = nanoseconds(CLOCK_REALTIME);
    if (result) {
        result->tv_sec = now / BILLION;
        result->tv_usec = now % BILLION / 1000;
    }
    return 0;
}

time_t time(time_t *result)
{
    time_t now = nanoseconds(CLOCK_REALTIME) / BILLION;
    if (result) {
        *result = now;
    }
    return now;
}

clock_t clock(void)
{
    return nanoseconds(CLOCK_PROCESS_CPUTIME_ID) / (BILLION / CLOCKS_PER_SEC);
}

/* Under the true clock, a seed that is the time of day is still the same in every run. */
void srandom(unsigned value)
{
    int is_now = is_in_tree() && (unsigned)(nanoseconds(CLOCK_REALTIME) / BILLION) - value < 2;
    REAL(srandom)(is_now ? (unsigned)(START_OF_TIME - seed % 20000000) : value);
}
void srand(unsigned) __attribute__((alias("srandom")));

static pid_t shown_pid(void)
{
    if (is_in_tree()) {
        return REAL(getpid)();
    }
    return FIRST_PID + (seed ? 1 + (pid_t)(seed % 999983) : 0);
}

pid_t getpid(void)
{
    return shown_pid();
}

int kill(pid_t process, int number)
{
    return REAL(kill)(process == shown_pid() ? REAL(getpid)() : process, number);
}

/* The library's own would use /tmp, where a program may not write. */
char *tmpnam(char name[L_tmpnam])
{
    static char own[L_tmpnam];
    static unsigned count;
    name = name ? name : own;
    REAL(snprintf)(name, L_tmpnam, "./tmp-%u", count++);
    return name;
}

int mkstemp(char *pattern)
{
    if (REAL(strncmp)(pattern, "/tmp/", 5) == 0) {
        REAL(memcpy)(pattern, ".////", 5);
    }
    return REAL(mkstemp)(pattern);
}

FILE *tmpfile64(void) __attribute__((alias("tmpfile")));
FILE *tmpfile(void)
{
    char name[] = "tmp-XXXXXX";
    int descriptor = REAL(mkstemp)(name);
    if (descriptor < 0) {
        return NULL;
    }
    REAL(unlink)(name);
    return REAL(fdopen)(descriptor, "w+");
}

/* Landlock refuses in silence. The launcher takes this call, which it refuses, for the news. */
static void report_if_refused(void)
{
    if (errno == EACCES) {
        REAL(syscall)(SYS_open_by_handle_at, -1, NULL, 0);
        errno = EACCES;
    }
}

FILE *fopen(const char *path, const char *mode)
{
    FILE *file = (open_file ? open_file : REAL(fopen))(path, mode);
    if (!file) {
        report_if_refused();
    }
    return file;
}

int open(const char *path, int flags, ...)
{
    va_list rest;
    va_start(rest, flags);
    int mode = (flags & O_CREAT) || (flags & O_TMPFILE) == O_TMPFILE ? va_arg(rest, int) : 0;
    va_end(rest);
    int descriptor = REAL(open)(path, flags, mode);
    if (descriptor < 0) {
        report_if_refused();
    }
    return descriptor;
}

/* As <sys/mman.h> has them on Linux. */
enum { MAY_WRITE = 2, SHARED = 1, PRIVATE = 2, KIND = 15, NO_FILE = 0x20 };

/* The filter refuses shared pages. To one process, private ones are the same until it writes a file. */
void *mmap64(void *, size_t, int, int, int, off_t) __attribute__((alias("mmap")));
void *mmap(void *place, size_t size, int rights, int flags, int file, off_t start)
{
    has_mapped = 1;
    if (!is_in_tree() && (flags & SHARED) && (!(rights & MAY_WRITE) || (flags & NO_FILE))) {
        flags = (flags & ~KIND) | PRIVATE;
    }
    return REAL(mmap)(place, size, rights, flags, file, start);
}

#if defined __x86_64__ && defined __GLIBC__
void serve_forks(char *settings);

/* So that a run finds most of its cushion ready. */
__attribute__((noinline)) static void clear_stack(void)
{
    volatile unsigned long long stack[CUSHION_WORDS];
    fill(stack, CUSHION_WORDS, 0);
}

/* glibc gives a constructor the arguments of `main`. */
__attribute__((constructor)) static void serve_if_asked(int argc, char **argv, char **environment)
{
    (void)argc;
    (void)argv;
    char *settings = find_settings(environment);
    if (settings && (*settings == 'w' || *settings == 's')) {
        prepare_for_loops();
    }
    if (settings && *settings == 's') {
        start_c_library = REAL(__libc_start_main);
        open_file = REAL(fopen);
        clear_stack();
        serve_forks(settings);
    }
}
#endif
