/* Linked into a program to note where its output stands each time that it reads stdin. */
#define _GNU_SOURCE
#include <stdio.h>
#include <sys/uio.h>

static FILE *input;
static FILE *pauses;
static long bytes_read;

static void note_pause(void)
{
    static long last;
    long printed = ftell(stdout);
    if (pauses && printed != last) {
        fprintf(pauses, "%ld %ld\n", printed, bytes_read);
        fflush(pauses);
        last = printed;
    }
}

/* A byte at a time, so that the library reads no further ahead than the program. */
static int read_byte(void *unused, char *byte, int room)
{
    (void)unused;
    note_pause();
    int count = room > 0 && fread(byte, 1, 1, input) == 1;
    bytes_read += count;
    return count;
}

__attribute__((weak)) ssize_t read(int file, void *bytes, size_t room)
{
    struct iovec whole = {bytes, room};
    if (file == 0) {
        note_pause();
    }
    ssize_t count = readv(file, &whole, 1);
    bytes_read += file == 0 && count > 0 ? count : 0;
    return count;
}

#ifndef __APPLE__
static ssize_t read_for_cookie(void *unused, char *byte, size_t room)
{
    return read_byte(unused, byte, room > 0);
}
#endif

__attribute__((constructor)) static void listen_to_stdin(void)
{
    pauses = fopen(".c4grade-pauses", "w");
    input = stdin;
#ifdef __APPLE__
    stdin = fropen(NULL, read_byte);
#else
    *(FILE **)&stdin = fopencookie(NULL, "r", (cookie_io_functions_t){.read = read_for_cookie});
#endif
}
