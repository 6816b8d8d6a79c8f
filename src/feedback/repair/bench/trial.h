/* One call of the program's `main`, from a fresh start. */
#define MOST_ARGUMENTS 64
#define STEPS_FOR_A_TRIAL 400
#define STEPS_FOR_A_CRASH 1500
#define STEPS_FOR_A_BYTE 12

/* The linker puts these around the program's globals. */
extern char __data_start[], _end[];

static size_t size_of_globals(void)
{
    return (size_t)_end - (size_t)__data_start;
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
    bench.first_globals = reserve(size_of_globals());
    stderr = open_output(drop_output);
    memcpy(bench.first_globals, __data_start, size_of_globals());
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
    memcpy(__data_start, bench.first_globals, size_of_globals());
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
    bench.work += STEPS_FOR_A_TRIAL + bench.steps + size_of_globals() / 64;
    bench.work += STEPS_FOR_A_BYTE * (bench.output_length + test->input.length / 4);
}

static int has_right_status(const struct test *test)
{
    return test->status < 0 || test->status == (bench.status & 255);
}

static int is_on_target(const struct test *test)
{
    return bench.ending == ENDED && has_right_status(test) && bench.output_length == test->target.length
        && memcmp(bench.output, test->target.start, bench.output_length) == 0;
}
