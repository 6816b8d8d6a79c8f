/* The library's functions that write, and which statement wrote each byte of one file. */
#include "monitor.h"

#include <errno.h>
#include <sys/stat.h>

#define MOST_PIECES (1 << 22)

/* Bytes that one statement wrote. */
struct piece {
    long start;
    long end;
    struct position writer;
};

static struct piece *pieces;
static long piece_count;

static int is_wanted_file(int file)
{
    struct stat wanted, written;
    if (!c4g_orders.file[0]) {
        return file == STDOUT_FILENO;
    }
    return !stat(c4g_orders.file, &wanted) && !fstat(file, &written) && wanted.st_ino == written.st_ino;
}

/* Without a stream, the bytes went straight to the file, ahead of any that a stream holds back. */
static void note_written(FILE *stream, int file, long length)
{
    if (c4g_orders.offset < 0 || length <= 0 || piece_count == MOST_PIECES) {
        return;
    }
    int error = errno;
    if (is_wanted_file(stream ? fileno(stream) : file)) {
        long end = stream ? ftell(stream) : lseek(file, 0, SEEK_CUR);
        pieces = pieces ? pieces : c4g_reserve(0, MOST_PIECES * sizeof *pieces);
        for (long at = piece_count - 1; !stream && at >= 0 && pieces[at].start >= end - length; at--) {
            pieces[at].start += length;
            pieces[at].end += length;
        }
        long at = piece_count++;
        for (; !stream && at > 0 && pieces[at - 1].start >= end; at--) {
            pieces[at] = pieces[at - 1];
        }
        pieces[at] = (struct piece){end - length, end, c4g_here};
    }
    errno = error;
}

int c4g_find_writer(struct position *writer)
{
    for (long at = piece_count - 1; at >= 0; at--) {
        if (pieces[at].start <= c4g_orders.offset && c4g_orders.offset < pieces[at].end) {
            *writer = pieces[at].writer;
            return 1;
        }
    }
    if (piece_count) {
        *writer = pieces[piece_count - 1].writer;
    }
    return 0;
}

static int print(FILE *stream, const char *format, va_list arguments)
{
    c4g_check_range(stream, 1);
    c4g_check_printed(format, arguments);
    int length = vfprintf(stream, format, arguments);
    note_written(stream, -1, length);
    return length;
}

int c4g_lib_vfprintf(void *stream, const char *format, va_list arguments)
{
    CALLED_FOR_LIBRARY();
    return print(stream, format, arguments);
}

int c4g_lib_vprintf(const char *format, va_list arguments)
{
    return c4g_lib_vfprintf(stdout, format, arguments);
}

int c4g_lib_printf(const char *format, ...)
{
    CALLED_FOR_LIBRARY();
    va_list arguments;
    va_start(arguments, format);
    int length = print(stdout, format, arguments);
    va_end(arguments);
    return length;
}

int c4g_lib_fprintf(void *stream, const char *format, ...)
{
    CALLED_FOR_LIBRARY();
    va_list arguments;
    va_start(arguments, format);
    int length = print(stream, format, arguments);
    va_end(arguments);
    return length;
}

int c4g_lib_dprintf(int file, const char *format, ...)
{
    CALLED_FOR_LIBRARY();
    va_list arguments;
    va_start(arguments, format);
    c4g_check_printed(format, arguments);
    int length = vdprintf(file, format, arguments);
    va_end(arguments);
    note_written(NULL, file, length);
    return length;
}

int c4g_lib_sprintf(char *text, const char *format, ...)
{
    CALLED_FOR_LIBRARY();
    va_list arguments;
    va_start(arguments, format);
    c4g_check_printed(format, arguments);
    int length = vsprintf(text, format, arguments);
    va_end(arguments);
    c4g_check_range(text, length < 0 ? 0 : (size_t)length + 1);
    return length;
}

int c4g_lib_snprintf(char *text, size_t room, const char *format, ...)
{
    CALLED_FOR_LIBRARY();
    va_list arguments;
    va_start(arguments, format);
    c4g_check_printed(format, arguments);
    int length = vsnprintf(text, room, format, arguments);
    va_end(arguments);
    c4g_check_range(text, length < 0 ? 0 : (size_t)length < room ? (size_t)length + 1 : room);
    return length;
}

int c4g_lib_puts(const char *text)
{
    CALLED_FOR_LIBRARY();
    size_t length = c4g_check_string(text, SIZE_MAX);
    int result = puts(text);
    note_written(stdout, -1, (long)length + 1);
    return result;
}

int c4g_lib_fputs(const char *text, void *stream)
{
    CALLED_FOR_LIBRARY();
    size_t length = c4g_check_string(text, SIZE_MAX);
    c4g_check_range(stream, 1);
    int result = fputs(text, stream);
    note_written(stream, -1, (long)length);
    return result;
}

int c4g_lib_fputc(int character, void *stream)
{
    CALLED_FOR_LIBRARY();
    c4g_check_range(stream, 1);
    int result = fputc(character, stream);
    note_written(stream, -1, 1);
    return result;
}

int c4g_lib_putc(int character, void *stream)
{
    return c4g_lib_fputc(character, stream);
}

int c4g_lib_putchar(int character)
{
    return c4g_lib_fputc(character, stdout);
}

size_t c4g_lib_fwrite(const void *items, size_t size, size_t count, void *stream)
{
    CALLED_FOR_LIBRARY();
    c4g_check_range(items, size * count);
    c4g_check_range(stream, 1);
    count = fwrite(items, size, count, stream);
    note_written(stream, -1, (long)(size * count));
    return count;
}

long c4g_lib_write(int file, const void *bytes, size_t size)
{
    CALLED_FOR_LIBRARY();
    c4g_check_range(bytes, size);
    long length = write(file, bytes, size);
    note_written(NULL, file, length);
    return length;
}

/* A buffer is the library's to hold from then on, where the scan for leaks does not look. */
int c4g_lib_setvbuf(void *stream, char *buffer, int mode, size_t size)
{
    c4g_keep(buffer);
    return setvbuf(stream, buffer, mode, size);
}

void c4g_lib_setbuf(void *stream, char *buffer)
{
    c4g_keep(buffer);
    setbuf(stream, buffer);
}
