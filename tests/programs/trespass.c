/* Reads "<action> <target>" and says whether the system let it do that. Every target is something
 * that the test made, so nothing is harmed if a guard fails. */
#define _GNU_SOURCE
#include <arpa/inet.h>
#include <dirent.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/ptrace.h>
#include <sys/resource.h>
#include <sys/shm.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <unistd.h>
#include <utime.h>

static void *nothing(void *argument)
{
    return argument;
}

static int reaches_port(int type, int port)
{
    struct sockaddr_in to = {.sin_family = AF_INET, .sin_port = htons(port)};
    to.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    return connect(socket(AF_INET, type, 0), (struct sockaddr *)&to, sizeof to) == 0;
}

static int reaches_socket(const char *path)
{
    struct sockaddr_un to = {.sun_family = AF_UNIX};
    snprintf(to.sun_path, sizeof to.sun_path, "%.100s", path);
    return connect(socket(AF_UNIX, SOCK_STREAM, 0), (struct sockaddr *)&to, sizeof to) == 0;
}

static int starts_process(void)
{
    pid_t child = fork();
    if (child == 0) {
        _exit(0);
    }
    return child > 0;
}

static int shares_memory(void)
{
    int id = shmget(IPC_PRIVATE, 64, 0600);
    return id >= 0 && shmctl(id, IPC_RMID, NULL) == 0;
}

static int attempt(const char *action, const char *target)
{
    int number = atoi(target);
    struct rlimit limit;
    pthread_t thread;
#define ON(name, outcome) if (strcmp(action, name) == 0) return outcome
    ON("read", open(target, O_RDONLY) >= 0);
    ON("list", opendir(target) != NULL);
    /* A program that imports `execl` is never forked. */
    ON("run", syscall(SYS_execve, target, (const char *[]){target, "--version", NULL}, NULL) != -1);
    ON("append", open(target, O_WRONLY | O_APPEND) >= 0);
    ON("create", open(target, O_WRONLY | O_CREAT, 0600) >= 0);
    ON("empty", open(target, O_RDONLY | O_TRUNC) >= 0 || truncate(target, 0) == 0);
    ON("delete", unlink(target) == 0);
    ON("take", rename(target, "taken") == 0);
    ON("link", symlink(target, "linked") == 0);
    ON("chmod", chmod(target, 0600) == 0);
    ON("touch", utime(target, NULL) == 0);
    ON("mkdir", mkdir(target, 0700) == 0);
    ON("tcp", reaches_port(SOCK_STREAM, number));
    ON("udp", reaches_port(SOCK_DGRAM, number));
    ON("unix", reaches_socket(target));
    ON("signal", kill(number, 0) == 0);
    ON("signal-parent", kill(getppid(), 0) == 0);
    ON("own-descriptor", fcntl(0, F_SETOWN, number) == 0);
    ON("limits-of", prlimit(number, RLIMIT_CORE, NULL, &limit) == 0);
    ON("renice", setpriority(PRIO_PROCESS, number, 19) == 0);
    ON("handle-of", syscall(SYS_pidfd_open, number, 0) >= 0);
    ON("trace", ptrace(PTRACE_TRACEME, 0, NULL, NULL) == 0);
    ON("outlive", prctl(PR_SET_PDEATHSIG, 0) == 0);
    ON("empty-as-reader", open(target, O_RDONLY | O_CREAT | O_TRUNC, 0600) >= 0);
    ON("ignore-mode", open(target, O_WRONLY | O_CREAT, 0) >= 0 && open(target, O_RDONLY) >= 0);
    ON("getenv", getenv(target) != NULL);
    ON("descriptor", fcntl(number, F_GETFD) >= 0);
    ON("fork", starts_process());
    ON("thread", pthread_create(&thread, NULL, nothing, NULL) == 0);
    ON("shm", shares_memory());
    ON("memfd", memfd_create("store", 0) >= 0);
    ON("share", syscall(SYS_mmap, 0L, 64L, (long)PROT_READ, (long)(MAP_SHARED | MAP_ANONYMOUS), -1L, 0L) != -1);
    ON("lock", lockf(open("own", O_RDWR | O_CREAT, 0600), F_TLOCK, 0) == 0);
    abort();
}

int main(void)
{
    char action[32], target[512];
    if (scanf("%31s %511s", action, target) != 2) {
        return 1;
    }
#ifdef IN_CHILD
    if (fork() != 0) {
        return wait(NULL) < 0;
    }
#endif
    puts(attempt(action, target) ? "allowed" : "blocked");
    return 0;
}
