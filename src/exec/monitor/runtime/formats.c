/* The memory that a format makes printf read, or scanf write. At anything unusual the check ends. */
#include "monitor.h"

#define DIGITS "0123456789"

/* Skips the length modifier, and gives the size of the integer that it stands for. */
static size_t integer_size(const char **format)
{
    const char *modifier = *format;
    size_t length = strspn(modifier, "hlLqjzt");
    *format += length;
    if (*modifier == 'h') {
        return length == 1 ? sizeof(short) : 1;
    }
    return length ? sizeof(long) : sizeof(int);
}

/* Skips a width or a precision, and gives it. */
static long print_number(const char **format, va_list *arguments)
{
    if (**format == '*') {
        ++*format;
        return va_arg(*arguments, int);
    }
    long number = strspn(*format, DIGITS) ? atol(*format) : 0;
    *format += strspn(*format, DIGITS);
    return number;
}

void c4g_check_printed(const char *format, va_list given)
{
    c4g_check_string(format, SIZE_MAX);
    va_list arguments;
    va_copy(arguments, given);
    for (; (format = strchr(format, '%')); format++) {
        format += 1 + strspn(format + 1, "-+ #0'");
        print_number(&format, &arguments);
        long precision = -1;
        if (*format == '.') {
            format++;
            precision = print_number(&format, &arguments);
        }
        int is_long_double = *format == 'L';
        int is_plain = integer_size(&format) == sizeof(int);
        if (*format == 's' && is_plain) {
            c4g_check_string(va_arg(arguments, const char *), precision < 0 ? SIZE_MAX : (size_t)precision);
        } else if (!*format || is_long_double || !strchr("%diouxXcpaAeEfFgG", *format)) {
            break;
        } else if (strchr("aAeEfFgG", *format)) {
            (void)va_arg(arguments, double);
        } else if (*format != '%') {
            (void)va_arg(arguments, long);
        }
    }
    va_end(arguments);
}

/* Its closing bracket, or the end of the format. */
static const char *end_of_set(const char *bracket)
{
    const char *first = bracket + 1 + (bracket[1] == '^');
    return *first ? first + 1 + strcspn(first + 1, "]") : first;
}

/* `count` is what scanf returned. */
void c4g_check_scanned(const char *format, va_list arguments, int count)
{
    for (; count > 0 && (format = strchr(format, '%')); format++) {
        int is_skipped = *++format == '*';
        format += is_skipped;
        size_t width = strspn(format, DIGITS) ? (size_t)atol(format) : 1;
        format += strspn(format, DIGITS);
        size_t size = integer_size(&format);
        char conversion = *format;
        format = conversion == '[' ? end_of_set(format) : format;
        if (!*format || !strchr("%ndiouxXaAeEfFgGcs[", conversion)) {
            return;
        }
        if (is_skipped || conversion == '%') {
            continue;
        }
        const char *target = va_arg(arguments, const char *);
        if (conversion == 's' || conversion == '[') {
            size = strlen(target) + 1;
        } else if (conversion == 'c') {
            size = width;
        }
        c4g_check_range(target, size);
        count -= conversion != 'n';
    }
}
