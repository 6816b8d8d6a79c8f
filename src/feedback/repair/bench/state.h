/* All that the bench knows. It is thread-local, which keeps it away from the program's globals:
 * those are overrun by wrong edits, and put back after each trial. */
#define MOST_OUTPUT (1 << 18)
#define MOST_OPEN_FILES 16
#define GRAMS 4096
#define MOAT_BYTES (64UL << 20)
#define PAGE_BYTES 4096UL
/* A longer report would not be cached. */
#define FULL_REPORT 28000

enum ending { ENDED = 1, CRASHED, STOPPED };

/* Followed by a 0, so that it is a string too. */
struct bytes {
    char *start;
    size_t length;
};

struct list {
    struct bytes *items;
    unsigned count;
};

/* How far outputs are from their targets. */
struct score {
    unsigned passed;
    unsigned exact_distance;
    /* Without regard to white space and letter case, and with little to extra text. */
    unsigned loose_distance;
    unsigned hash;
};

struct test {
    unsigned most_steps;
    /* Negative where any will do. */
    int status;
    /* Whether only the words of its output count. */
    unsigned is_loose;
    struct list arguments;
    struct bytes input;
    /* Names and contents in turn. */
    struct list given;
    struct list wanted;
    /* The right output, and then each wanted file. */
    struct bytes target;
    /* What the program does before any candidate is switched on. */
    struct score base_score;
    int base_ending;
    unsigned char *base_reached;
};

static __thread struct {
    unsigned *plan;
    unsigned mode;
    unsigned site_count;
    unsigned test_count;
    struct test *tests;
    unsigned candidates_begun;
    /* In steps, with a charge for whatever else takes time. */
    unsigned long work;
    unsigned long most_work;
    char **environment;
    char *first_globals;
    char *heap;
    char *output;
    struct score base_score;
    int is_tracing;

    volatile int is_in_trial;
    sigjmp_buf trial_start;
    int ending;
    int status;
    unsigned long steps;
    unsigned long most_steps;
    size_t heap_used;
    size_t output_length;
    size_t most_output;
    FILE *own_input;
    FILE *own_output;
    FILE *open_files[MOST_OPEN_FILES];
    unsigned char reached[C4GRADE_MOST_SITES + 4];

    int grams[GRAMS];
    int report_file;
    /* How much of the report is in that file. */
    size_t saved_length;
    size_t report_length;
    char report[FULL_REPORT + C4GRADE_MOST_SITES];
} bench;

__thread unsigned short c4grade_versions[C4GRADE_MOST_SITES];

/* The linker sends the program's calls to `__wrap_`, and these to the library. */
int __real_main(int count, char **arguments, char **environment);
void __real_exit(int status);
void *__real_malloc(size_t size);
void *__real_calloc(size_t count, size_t size);
void *__real_realloc(void *block, size_t size);
void __real_free(void *block);
FILE *__real_fopen(const char *path, const char *mode);
FILE *__real_freopen(const char *path, const char *mode, FILE *stream);
int __real_fclose(FILE *stream);

static void end_trial(int ending)
{
    siglongjmp(bench.trial_start, ending);
}

/* With room on each side in which a stray write is a crash. */
static void *reserve(size_t size)
{
    char *pages = mmap(NULL, size + 2 * MOAT_BYTES, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (pages == MAP_FAILED || mprotect(pages + MOAT_BYTES, size, PROT_READ | PROT_WRITE) != 0) {
        _exit(1);
    }
    return pages + MOAT_BYTES;
}

static void report(const char *format, ...)
{
    va_list values;
    if (bench.report_length + 100 < sizeof bench.report) {
        va_start(values, format);
        bench.report_length += vsprintf(bench.report + bench.report_length, format, values);
        va_end(values);
    }
}

static void set_switches(const unsigned *switches, int is_on)
{
    unsigned index;
    for (index = 0; index < switches[0]; index++) {
        c4grade_versions[switches[1 + 2 * index]] = is_on ? switches[2 + 2 * index] : 0;
    }
}
