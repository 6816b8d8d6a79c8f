/* One call of the program's `main`, from a fresh start. */
#define MOST_ARGUMENTS 64
#define STEPS_FOR_A_TRIAL 400
#define STEPS_FOR_A_CRASH 1500
#define STEPS_FOR_A_BYTE 12
/* At each end of the globals that start as zeros, where the linker puts the library's own. */
#define COPIED_BYTES (32UL << 10)

/* The linker puts these around the program's globals. */
extern char __data_start[], __bss_start[], _end[];

/* Not there if all globals are small. It starts as zeros, so it is dropped and not copied. */
static struct bytes middle_of_globals(void)
{
    struct bytes middle;
    size_t start = ((size_t)__bss_start + COPIED_BYTES) / PAGE_BYTES * PAGE_BYTES;
    size_t end = ((size_t)_end - COPIED_BYTES) / PAGE_BYTES * PAGE_BYTES;
    middle.start = start < end ? (char *)start : _end;
    middle.length = start < end ? end - start : 0;
    return middle;
}

static void restore_globals(void)
{
    struct bytes middle = middle_of_globals();
    size_t before = (size_t)middle.start - (size_t)__data_start;
    size_t after = (size_t)_end - (size_t)middle.start - middle.length;
    if (!bench.first_globals) {
        bench.first_globals = reserve(before + after);
        memcpy(bench.first_globals, __data_start, before);
        memcpy(bench.first_globals + before, middle.start + middle.length, after);
    }
    memcpy(__data_start, bench.first_globals, before);
    memcpy(middle.start + middle.length, bench.first_globals + before, after);
    if (middle.length) {
        madvise(middle.start, middle.length, MADV_DONTNEED);
    }
    bench.work += (before + after) / 64 + (middle.length ? STEPS_FOR_A_FILE : 0);
}

static ssize_t keep_output(void *cookie, const char *bytes, size_t length)
{
    (void)cookie;
    if (length > bench.most_output - bench.output_length) {
        bench.most_steps = 0;
    } else {
        memcpy(bench.output + bench.output_length, bytes, length);
        bench.output_length += length;
    }
    return (ssize_t)length;
}

static ssize_t drop_output(void *cookie, const char *bytes, size_t length)
{
    (void)cookie;
    (void)bytes;
    return (ssize_t)length;
}

static FILE *open_output(cookie_write_function_t *writer)
{
    cookie_io_functions_t functions;
    memset(&functions, 0, sizeof functions);
    functions.write = writer;
    return fopencookie(NULL, "w", functions);
}

static void prepare_trials(void)
{
    bench.heap = reserve(HEAP_BYTES);
    bench.output = reserve(MOST_OUTPUT);
    stderr = open_output(drop_output);
    restore_globals();
}

static void lay_out_files(const struct test *test)
{
    unsigned index;
    for (index = 0; index < test->wanted.count; index++) {
        unlink(test->wanted.items[index].start);
    }
    for (index = 0; index < test->given.count; index += 2) {
        const struct bytes *contents = &test->given.items[index + 1];
        FILE *file;
        /* Some file systems write a file to disk at once if it was emptied first. */
        unlink(test->given.items[index].start);
        file = __real_fopen(test->given.items[index].start, "wb");
        if (file) {
            fwrite(contents->start, 1, contents->length, file);
            __real_fclose(file);
        }
        bench.work += 3 * STEPS_FOR_A_FILE + contents->length / 16;
    }
}

static void collect_files(const struct test *test)
{
    unsigned index;
    for (index = 0; index < test->wanted.count; index++) {
        FILE *file = __real_fopen(test->wanted.items[index].start, "rb");
        if (file) {
            size_t room = bench.most_output - bench.output_length;
            bench.output_length += fread(bench.output + bench.output_length, 1, room, file);
            __real_fclose(file);
        }
        bench.work += STEPS_FOR_A_FILE;
    }
}

/* The cushion takes what a wrong edit writes past the variables of `main`. */
static void call_main(const struct test *test)
{
    volatile char cushion[1 << 16];
    char *arguments[MOST_ARGUMENTS + 1];
    unsigned count;
    cushion[0] = 0;
    for (count = 0; count < test->arguments.count && count < MOST_ARGUMENTS; count++) {
        const struct bytes *argument = &test->arguments.items[count];
        arguments[count] = __wrap_malloc(argument->length + 1);
        memcpy(arguments[count], argument->start, argument->length);
    }
    arguments[count] = NULL;
    optind = 0;
    bench.status = cushion[0];
    bench.status = __real_main((int)count, arguments, bench.environment);
    end_trial(ENDED);
}

/* Leaves the ending, the status and the output in `bench`. */
static void try_test(const struct test *test)
{
    char buffer[128];
    int index;
    lay_out_files(test);
    bench.steps = 0;
    bench.most_steps = test->most_steps;
    bench.heap_used = 0;
    bench.output_length = 0;
    bench.most_output = 3 * test->target.length + 1000;
    if (bench.is_tracing || bench.most_output > MOST_OUTPUT) {
        bench.most_output = MOST_OUTPUT;
    }
    stdin = bench.own_input = fmemopen(test->input.start, test->input.length, "r");
    stdout = bench.own_output = open_output(keep_output);
    setvbuf(stdout, buffer, _IOFBF, sizeof buffer);
    switch (sigsetjmp(bench.trial_start, 0)) {
    case 0:
        bench.is_in_trial = 1;
        call_main(test);
        break;
    case ENDED:
        bench.ending = ENDED;
        break;
    case CRASHED:
        bench.ending = CRASHED;
        bench.work += STEPS_FOR_A_CRASH;
        break;
    default:
        bench.ending = STOPPED;
    }
    bench.is_in_trial = 0;
    restore_globals();
    __real_fclose(bench.own_input);
    __real_fclose(bench.own_output);
    for (index = 0; index < MOST_OPEN_FILES; index++) {
        if (bench.open_files[index]) {
            __real_fclose(bench.open_files[index]);
            bench.open_files[index] = NULL;
        }
    }
    if (bench.most_steps == 0) {
        bench.ending = STOPPED;
    }
    collect_files(test);
    bench.work += STEPS_FOR_A_TRIAL + bench.steps;
    bench.work += STEPS_FOR_A_BYTE * (bench.output_length + test->input.length / 4);
}

static int has_right_status(const struct test *test)
{
    return test->status < 0 || test->status == (bench.status & 255);
}

static int has_same_words(const struct bytes *target)
{
    const unsigned char *got = (unsigned char *)bench.output, *got_end = got + bench.output_length;
    const unsigned char *wanted = (unsigned char *)target->start, *wanted_end = wanted + target->length;
    for (;;) {
        while (got < got_end && *got <= ' ') {
            got++;
        }
        while (wanted < wanted_end && *wanted <= ' ') {
            wanted++;
        }
        if (got == got_end || wanted == wanted_end) {
            return got == got_end && wanted == wanted_end;
        }
        for (; got < got_end && wanted < wanted_end && *got > ' ' && *got == *wanted; got++) {
            wanted++;
        }
        if ((got < got_end && *got > ' ') || (wanted < wanted_end && *wanted > ' ')) {
            return 0;
        }
    }
}

static int is_on_target(const struct test *test)
{
    if (bench.ending != ENDED || !has_right_status(test)) {
        return 0;
    }
    if (test->is_loose) {
        return has_same_words(&test->target);
    }
    return bench.output_length == test->target.length
        && memcmp(bench.output, test->target.start, bench.output_length) == 0;
}
