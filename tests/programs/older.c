/* Preloaded, it makes Landlock seem to be of version 5, as in Linux 6.10. It creates the file that
 * ASKED names, to show that it was heard. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

#define ASK_VERSION 1
#define OLDER_VERSION 5

static long (*real_syscall)(long, ...);

__attribute__((constructor)) static void find_real_syscall(void)
{
    real_syscall = (long (*)(long, ...))dlsym(RTLD_NEXT, "syscall");
}

long syscall(long number, ...)
{
    long given[6];
    va_list arguments;
    va_start(arguments, number);
    for (int at = 0; at < 6; at++) {
        given[at] = va_arg(arguments, long);
    }
    va_end(arguments);
    long result = real_syscall(number, given[0], given[1], given[2], given[3], given[4], given[5]);
    if (number != SYS_landlock_create_ruleset || (int)given[2] != ASK_VERSION) {
        return result;
    }
    close(open(getenv("ASKED"), O_WRONLY | O_CREAT, 0666));
    return result > OLDER_VERSION ? OLDER_VERSION : result;
}
