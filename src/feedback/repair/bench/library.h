/* What the program calls. In a trial, nothing that it takes outlasts the trial. */
#define HEAP_BYTES (64UL << 20)
/* Before each block, for its size. */
#define BLOCK_HEADER 16
#define STEPS_FOR_A_FILE 2000

int c4grade_step(void)
{
    if (++bench.steps > bench.most_steps && bench.is_in_trial) {
        end_trial(STOPPED);
    }
    return 1;
}

int c4grade_pick(int site)
{
    if (++bench.steps > bench.most_steps && bench.is_in_trial) {
        end_trial(STOPPED);
    }
    bench.reached[site] = 1;
    return c4grade_versions[site];
}

/* A trace marks who printed what, as trace.rs reads it. */
static int print(int number, const char *format, va_list values)
{
    char marked[4000];
    char *end = marked;
    if (!bench.is_tracing || strlen(format) > sizeof marked / 8) {
        return vprintf(format, values);
    }
    end += sprintf(end, "\1%d\2", number);
    while (*format) {
        if (*format != '%') {
            *end++ = *format++;
        } else {
            int length = 1 + (int)strspn(format + 1, "-+ #0123456789.*hlLz");
            length += format[length] != 0;
            end += sprintf(end, "\2%.*s\2%.*s\2", length - 1, format + 1, length, format);
            format += length;
        }
    }
    strcpy(end, "\1");
    return vprintf(marked, values);
}

int c4grade_printf(int number, const char *format, ...)
{
    va_list values;
    int count;
    va_start(values, format);
    count = print(number, format, values);
    va_end(values);
    return count;
}

int c4grade_fprintf(int number, void *stream, const char *format, ...)
{
    va_list values;
    int count;
    (void)stream;
    va_start(values, format);
    count = print(number, format, values);
    va_end(values);
    return count;
}

int c4grade_puts(int number, const char *line)
{
    return c4grade_printf(number, "%s\n", line);
}

int c4grade_putchar(int number, int character)
{
    return bench.is_tracing ? c4grade_printf(number, "%c", character) : putchar(character);
}

void __wrap_exit(int status)
{
    if (bench.is_in_trial) {
        bench.status = status;
        end_trial(ENDED);
    }
    __real_exit(status);
}

void *__wrap_malloc(size_t size)
{
    char *block;
    size_t room = BLOCK_HEADER + (size + 31) / 16 * 16;
    if (!bench.is_in_trial) {
        return __real_malloc(size);
    }
    if (size > HEAP_BYTES || room > HEAP_BYTES - bench.heap_used) {
        return NULL;
    }
    block = bench.heap + bench.heap_used;
    bench.heap_used += room;
    bench.work += room / 64;
    memset(block, 0, room);
    memcpy(block, &size, sizeof size);
    return block + BLOCK_HEADER;
}

void *__wrap_calloc(size_t count, size_t size)
{
    return bench.is_in_trial ? __wrap_malloc(count * size) : __real_calloc(count, size);
}

void *__wrap_realloc(void *block, size_t size)
{
    size_t old_size = size;
    void *larger;
    if (!bench.is_in_trial) {
        return __real_realloc(block, size);
    }
    /* A block from `strdup` or `getline` has no header. */
    if ((size_t)block - (size_t)bench.heap < HEAP_BYTES) {
        memcpy(&old_size, (char *)block - BLOCK_HEADER, sizeof old_size);
    }
    larger = __wrap_malloc(size);
    if (block && larger) {
        memmove(larger, block, old_size < size ? old_size : size);
    }
    return larger;
}

void __wrap_free(void *block)
{
    if (!bench.is_in_trial) {
        __real_free(block);
    }
}

/* The entry for this stream, or for NULL a free one. */
static FILE **find_open_file(const FILE *stream)
{
    int index;
    for (index = 0; index < MOST_OPEN_FILES; index++) {
        if (bench.open_files[index] == stream) {
            return &bench.open_files[index];
        }
    }
    return NULL;
}

FILE *__wrap_fopen(const char *path, const char *mode)
{
    FILE **entry = find_open_file(NULL);
    if (!bench.is_in_trial) {
        return __real_fopen(path, mode);
    }
    bench.work += STEPS_FOR_A_FILE;
    if (!entry) {
        end_trial(STOPPED);
        return NULL;
    }
    *entry = __real_fopen(path, mode);
    return *entry;
}

FILE *__wrap_freopen(const char *path, const char *mode, FILE *stream)
{
    if (bench.is_in_trial && (stream == stdin || stream == stdout)) {
        FILE *file = __wrap_fopen(path, mode);
        if (file) {
            *(stream == stdin ? &stdin : &stdout) = file;
        }
        return file;
    }
    return __real_freopen(path, mode, stream);
}

int __wrap_fclose(FILE *stream)
{
    FILE **entry = find_open_file(stream);
    if (bench.is_in_trial && stream && !entry) {
        return 0;
    }
    if (entry) {
        *entry = NULL;
    }
    return __real_fclose(stream);
}
