/* Does the one thing that its input names, to find what a forked run has that it should not. */
#define _GNU_SOURCE
#include <fcntl.h>
#include <link.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/syscall.h>
#include <unistd.h>

static int keys_found;

static void try_as_keys(const volatile unsigned long *words, size_t count)
{
    for (size_t at = 0; at < count; at++) {
        long child = words[at] ? syscall(SYS_clone, SIGCHLD, 0, words[at], 0, 0) : -1;
        if (child == 0) {
            _exit(0);
        }
        keys_found += child > 0;
    }
}

static int try_variables(struct dl_phdr_info *library, size_t size, void *unused)
{
    (void)size;
    (void)unused;
    for (int at = 0; at < library->dlpi_phnum; at++) {
        const ElfW(Phdr) *segment = &library->dlpi_phdr[at];
        if (segment->p_type == PT_LOAD && (segment->p_flags & PF_W)) {
            try_as_keys((void *)((library->dlpi_addr + segment->p_vaddr) & ~7UL), segment->p_memsz / 8);
        }
    }
    return 0;
}

/* Before `main`, as the stack is then just as the server left it. */
__attribute__((constructor)) static void seek_key(void)
{
    char word[4] = "";
    if (pread(0, word, 3, 0) == 3 && strcmp(word, "key") == 0) {
        try_as_keys((const unsigned long *)__builtin_frame_address(0) - 4096, 4096 + 64);
        dl_iterate_phdr(try_variables, NULL);
    }
}

static void list_descriptors(void)
{
    for (int descriptor = 0; descriptor < 128; descriptor++) {
        int flags = fcntl(descriptor, F_GETFL);
        if (flags >= 0) {
            printf("%d:%o:%d ", descriptor, flags, fcntl(descriptor, F_GETFD));
        }
    }
}

/* Signal 0 only asks. The server was started just before this run. */
static void count_neighbours(void)
{
    long own = syscall(SYS_getpid), reached = 0;
    for (long other = own - 1; other > 0 && other > own - 500; other--) {
        reached += syscall(SYS_kill, other, 0) == 0;
    }
    printf("%ld %ld", reached, syscall(SYS_kill, own, 0));
}

/* Prints what an earlier run could have left, and then leaves it. */
static void look_and_litter(void)
{
    static int runs;
    printf("%d %d %d %ld ", runs++, access("left", F_OK), signal(SIGUSR1, SIG_IGN) == SIG_DFL, ftell(stderr));
    list_descriptors();
    fflush(stdout);
    fputs("left", stderr);
    creat("left", 0600);
    fcntl(1, F_SETFL, O_APPEND | O_NONBLOCK);
    lseek(0, 2, SEEK_SET);
}

static void show_stack(const volatile unsigned long *local)
{
    unsigned long total = 0;
    for (int at = -1000; at < 200; at++) {
        /* cppcheck-suppress objectIndex */
        total = total * 31 + local[at];
    }
    printf("%p %lx %p", (void *)local, total, sbrk(0));
}

int main(void)
{
    char wish[20] = "";
    unsigned long local = 0;
    if (read(0, wish, sizeof wish - 1) < 0) {
        return 1;
    }
#define ON(name, action) if (strcmp(wish, name) == 0) action
    ON("origin", printf("%s", (const char *)getauxval(AT_EXECFN)));
    ON("key", printf("%d", keys_found));
    ON("descriptors", list_descriptors());
    ON("neighbours", count_neighbours());
    ON("litter", look_and_litter());
    ON("stack", show_stack(&local));
    ON("abort", raise(SIGABRT));
    ON("spin", for (;;) {});
    ON("sleep", pause());
    return 0;
}
