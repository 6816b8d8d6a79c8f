/* The library's functions on strings and memory. Each checks just the bytes that it must touch. */
#include "monitor.h"

void *c4g_lib_memmove(void *to, const void *from, size_t size)
{
    CALLED_FOR_LIBRARY();
    c4g_check_range(from, size);
    c4g_check_range(to, size);
    return memmove(to, from, size);
}

void *c4g_lib_memcpy(void *to, const void *from, size_t size)
{
    return c4g_lib_memmove(to, from, size);
}

void *c4g_lib_memset(void *to, int byte, size_t size)
{
    CALLED_FOR_LIBRARY();
    c4g_check_range(to, size);
    return memset(to, byte, size);
}

size_t c4g_lib_strlen(const char *text)
{
    CALLED_FOR_LIBRARY();
    return c4g_check_string(text, SIZE_MAX);
}

/* Copies this many characters, and ends them. */
static char *copy_text(char *to, const char *from, size_t length)
{
    c4g_check_range(to, length + 1);
    memmove(to, from, length);
    to[length] = '\0';
    return to;
}

char *c4g_lib_strcpy(char *to, const char *from)
{
    CALLED_FOR_LIBRARY();
    return copy_text(to, from, c4g_check_string(from, SIZE_MAX));
}

char *c4g_lib_strncpy(char *to, const char *from, size_t size)
{
    CALLED_FOR_LIBRARY();
    c4g_check_string(from, size);
    c4g_check_range(to, size);
    return strncpy(to, from, size);
}

char *c4g_lib_strncat(char *to, const char *from, size_t most)
{
    CALLED_FOR_LIBRARY();
    size_t start = c4g_check_string(to, SIZE_MAX);
    size_t length = c4g_check_string(from, most);
    c4g_check_range(to, start + length + 1);
    copy_text(to + start, from, length);
    return to;
}

char *c4g_lib_strcat(char *to, const char *from)
{
    return c4g_lib_strncat(to, from, SIZE_MAX);
}

char *c4g_lib_strndup(const char *text, size_t most)
{
    CALLED_FOR_LIBRARY();
    size_t length = c4g_check_string(text, most);
    char *copy = c4g_lib_malloc(length + 1);
    return copy ? copy_text(copy, text, length) : NULL;
}

char *c4g_lib_strdup(const char *text)
{
    return c4g_lib_strndup(text, SIZE_MAX);
}

int c4g_lib_strncmp(const char *one, const char *other, size_t most)
{
    CALLED_FOR_LIBRARY();
    for (size_t at = 0; at < most; at++) {
        c4g_check_string(one + at, 1);
        c4g_check_string(other + at, 1);
        if (one[at] != other[at] || !one[at]) {
            return (unsigned char)one[at] - (unsigned char)other[at];
        }
    }
    return 0;
}

int c4g_lib_strcmp(const char *one, const char *other)
{
    return c4g_lib_strncmp(one, other, SIZE_MAX);
}

char *c4g_lib_strchr(const char *text, int wanted)
{
    CALLED_FOR_LIBRARY();
    while (c4g_check_string(text, 1) && *text != (char)wanted) {
        text++;
    }
    return *text == (char)wanted ? (char *)text : NULL;
}

char *c4g_lib_strrchr(const char *text, int wanted)
{
    c4g_lib_strlen(text);
    return (char *)strrchr(text, wanted);
}

char *c4g_lib_strstr(const char *text, const char *wanted)
{
    size_t length = c4g_lib_strlen(wanted);
    c4g_check_range(text, 1);
    const char *found = strstr(text, wanted);
    c4g_check_string(text, found ? (size_t)(found - text) + length : SIZE_MAX);
    return (char *)found;
}

char *c4g_lib_strtok(char *text, const char *separators)
{
    c4g_lib_strlen(separators);
    if (text) {
        c4g_check_string(text, 1);
    }
    char *token = strtok(text, separators);
    if (token) {
        c4g_check_string(token, SIZE_MAX);
    }
    return token;
}

int c4g_lib_atoi(const char *text)
{
    CALLED_FOR_LIBRARY();
    c4g_check_range(text, 1);
    char *end = NULL;
    long number = strtol(text, &end, 10);
    c4g_check_string(text, (size_t)(end - text) + 1);
    return (int)number;
}

void c4g_lib_qsort(void *items, size_t count, size_t size, int (*compare)(const void *, const void *))
{
    CALLED_FOR_LIBRARY();
    c4g_check_range(items, count * size);
    qsort(items, count, size, compare);
}

/* What clang makes of the copy of a struct. */
void *__asan_memcpy(void *to, const void *from, size_t size)
{
    return c4g_lib_memmove(to, from, size);
}

void *__asan_memmove(void *to, const void *from, size_t size)
{
    return c4g_lib_memmove(to, from, size);
}

void *__asan_memset(void *to, int byte, size_t size)
{
    return c4g_lib_memset(to, byte, size);
}
