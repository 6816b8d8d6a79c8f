/* The library's functions that read. What they wrote is checked afterwards, since a buffer that is
 * smaller than they were told does no harm until the input is long enough. */
#include "monitor.h"

int c4g_has_short_read;

int c4g_has_unread_input(void)
{
    char letter;
    return c4g_orders.covers && !isatty(STDIN_FILENO) && scanf(" %c", &letter) == 1;
}

/* A last `%c` is left out, since it often only takes the end of a line. */
static int wanted_values(const char *format)
{
    int count = 0;
    for (; (format = strchr(format, '%')) && format[1]; format += 2) {
        count += !strchr("%*n", format[1]) && strcmp(format, "%c");
    }
    return count;
}

static int scan_stream(FILE *stream, const char *format, va_list arguments)
{
    va_list targets;
    va_copy(targets, arguments);
    c4g_check_range(stream, 1);
    int count = vfscanf(stream, format, arguments);
    c4g_has_short_read |= stream == stdin && (count < 0 ? 0 : count) < wanted_values(format);
    c4g_check_scanned(format, targets, count);
    va_end(targets);
    return count;
}

int c4g_lib_scanf(const char *format, ...)
{
    CALLED_FOR_LIBRARY();
    va_list arguments;
    va_start(arguments, format);
    int count = scan_stream(stdin, format, arguments);
    va_end(arguments);
    return count;
}

int c4g_lib_fscanf(void *stream, const char *format, ...)
{
    CALLED_FOR_LIBRARY();
    va_list arguments;
    va_start(arguments, format);
    int count = scan_stream(stream, format, arguments);
    va_end(arguments);
    return count;
}

int c4g_lib_sscanf(const char *text, const char *format, ...)
{
    CALLED_FOR_LIBRARY();
    c4g_check_string(text, SIZE_MAX);
    va_list arguments;
    va_start(arguments, format);
    int count = vsscanf(text, format, arguments);
    va_end(arguments);
    va_start(arguments, format);
    c4g_check_scanned(format, arguments, count);
    va_end(arguments);
    return count;
}

char *c4g_lib_gets(char *line)
{
    CALLED_FOR_LIBRARY();
    size_t length = 0;
    int next;
    while ((next = getchar()) != EOF && next != '\n') {
        c4g_check_range(line + length, 1);
        line[length++] = (char)next;
    }
    if (next == EOF && !length) {
        return NULL;
    }
    c4g_check_range(line + length, 1);
    line[length] = '\0';
    return line;
}

char *c4g_lib_fgets(char *line, int size, void *stream)
{
    CALLED_FOR_LIBRARY();
    c4g_check_range(stream, 1);
    char *result = fgets(line, size, stream);
    c4g_check_range(line, result ? strlen(line) + 1 : 0);
    return result;
}

size_t c4g_lib_fread(void *items, size_t size, size_t most, void *stream)
{
    CALLED_FOR_LIBRARY();
    c4g_check_range(stream, 1);
    size_t count = fread(items, size, most, stream);
    c4g_check_range(items, count * size);
    return count;
}

long c4g_lib_read(int file, void *bytes, size_t most)
{
    CALLED_FOR_LIBRARY();
    long count = read(file, bytes, most);
    c4g_check_range(bytes, count > 0 ? (size_t)count : 0);
    return count;
}

/* The library cannot grow one of the monitor's blocks, so it reads into one of its own. */
long c4g_lib_getdelim(char **line, size_t *room, int separator, void *stream)
{
    static char *own;
    static size_t own_room;
    CALLED_FOR_LIBRARY();
    c4g_check_range(stream, 1);
    c4g_check_bits(c4g_here.site, (uintptr_t)*line, sizeof *line);
    long length = getdelim(&own, &own_room, separator, stream);
    size_t needed = length < 0 ? 0 : (size_t)length + 1;
    if (!*line || *room < needed) {
        /* The room that glibc starts with. */
        *room = needed > 120 ? needed * 2 : 120;
        *line = c4g_lib_realloc(*line, *room);
    }
    c4g_lib_memmove(*line, own, needed);
    return length;
}

long c4g_lib_getline(char **line, size_t *room, void *stream)
{
    return c4g_lib_getdelim(line, room, '\n', stream);
}
