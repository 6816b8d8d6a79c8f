/* Tries one harmless thing, named by its first argument, and exits 0 if the system allowed it. */
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

int main(int argc, char **argv)
{
    const char *what = argv[1], *target = argv[argc - 1];
    char place[4096];
    /* Where processes are allowed, a child does it. */
    if (!strncmp(what, "child-", 6)) {
        int status = 0;
        pid_t child = fork();
        if (child) return child < 0 || wait(&status) < 0 ? 2 : WEXITSTATUS(status);
        what += 6;
    }
    if (!strcmp(what, "read")) return open(target, O_RDONLY) < 0;
    if (!strcmp(what, "write")) return open(target, O_WRONLY | O_APPEND | O_CREAT, 0600) < 0;
    if (!strcmp(what, "chmod")) return chmod(target, 0600) != 0;
    if (!strcmp(what, "socket")) return socket(AF_INET, SOCK_STREAM, 0) < 0;
    if (!strcmp(what, "signal")) return kill(atoi(target), 0) != 0;
    if (!strcmp(what, "fork")) return fork() < 0;
    if (!strcmp(what, "swarm")) {
        for (int made = 0; made < 8; made++) {
            pid_t child = fork();
            if (child <= 0) return child < 0 ? 1 : (int)sleep(1);
        }
    }
    if (!strcmp(what, "address")) return printf("%p", (void *)place) < 0;
    if (!strcmp(what, "clock")) return printf("%ld %d", (long)clock(), (int)getpid()) < 0;
    if (!strcmp(what, "path")) return !getcwd(place, sizeof place) || strstr(place, "c4grade-");
    if (!strcmp(what, "spin")) {
        for (volatile unsigned step = 0; step < 2000000000u; step++) {
        }
    }
    if (!strcmp(what, "allocate")) {
        volatile char *block = malloc(64 << 20);
        for (int at = 0; block && at < 64 << 20; at += 1024) block[at] = 1;
    }
    return 0;
}
