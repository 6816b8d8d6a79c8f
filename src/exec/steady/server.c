/* The fork server's own side, which steady.c calls. The launcher's side, in
 * sandbox/linux/fork_server/, says why nothing of the student's can run before this does.
 *
 * It never sees an input or an output, so it has none to pass from one run to the next. */
#include <fcntl.h>
#include <signal.h>
#include <sys/syscall.h>

#if defined __x86_64__ && defined __GLIBC__

#define CHANNEL 3
#define SIGNAL_STEPS 9
#define SETTINGS_BYTES 11

/* The kernel's numbers. Its headers would double the time that this takes to compile. */
#define CLONE_SIBLING (0x8000 | SIGCHLD)
#define READ_AND_RUN 5
#define SET_DEATH_SIGNAL 1
#define ADD_FILTER 1
#define LANDLOCK_RESTRICT_SELF 446

static struct orders {
    /* What the system call filter must be shown for a `clone`. */
    volatile unsigned long key;
    long file_rules;
    long code_start, code_length;
    /* A filter that keeps signals inside, with no steps where Landlock does that. */
    long step_count, own_id_step;
    struct {
        unsigned operation, value;
    } steps[SIGNAL_STEPS];
} orders;

/* Not through the C library, since each of its pages that a run touches costs a fault. */
static long call(long number, long first, long second, long third)
{
    long result;
    __asm__ volatile("syscall"
                     : "=a"(result)
                     : "a"(number), "D"(first), "S"(second), "d"(third)
                     : "rcx", "r11", "memory");
    return result;
}

/* The key goes from its one place in memory to a register, and is cleared from there at once. */
static long fork_sibling(void)
{
    long result;
    __asm__ volatile("movq %[key], %%rdx; syscall; xorl %%edx, %%edx"
                     : "=a"(result)
                     : "a"(SYS_clone), "D"(CLONE_SIBLING), "S"(0), [key] "m"(orders.key)
                     : "rdx", "rcx", "r11", "memory");
    return result;
}

static void answer(int id_or_error)
{
    call(SYS_write, CHANNEL, (long)&id_or_error, sizeof id_or_error);
}

static void must(long result)
{
    if (result < 0) {
        answer((int)result);
        call(SYS_exit_group, 127, 0, 0);
    }
}

/* Leaves a new child with just what the launcher gives a program that it starts by `execve`. */
static void become_run(void)
{
    orders.key = 0;
    long id = call(SYS_getpid, 0, 0, 0);
    must(call(SYS_prctl, SET_DEATH_SIGNAL, SIGKILL, 0));
    /* Opened anew, since an inherited descriptor would share its position with other runs. The
     * launcher has closed 0, 1 and 2, so these take their places. */
    must(call(SYS_open, (long)"../stdin", O_RDONLY, 0));
    must(call(SYS_open, (long)"../stdout", O_RDWR, 0));
    must(call(SYS_open, (long)"../stderr", O_RDWR, 0));
    /* The same rules again make a domain of its own, from which the server is out of reach. */
    must(call(LANDLOCK_RESTRICT_SELF, orders.file_rules, 0, 0));
    must(call(SYS_close, orders.file_rules, 0, 0));
    if (orders.step_count) {
        long filter[] = {orders.step_count, (long)orders.steps};
        orders.steps[orders.own_id_step].value = (unsigned)id;
        must(call(SYS_seccomp, ADD_FILTER, 0, (long)filter));
    }
    must(call(SYS_mprotect, orders.code_start, orders.code_length, READ_AND_RUN));
    answer((int)id);
    must(call(SYS_close, CHANNEL, 0, 0));
}

/* Returns only in a child. Each request is that child's settings, which replace the last one's. */
__attribute__((visibility("hidden"))) void serve_forks(char *settings)
{
    if (call(SYS_read, CHANNEL, (long)&orders, sizeof orders) == sizeof orders) {
        while (call(SYS_read, CHANNEL, (long)settings, SETTINGS_BYTES) == SETTINGS_BYTES) {
            long child = fork_sibling();
            must(child);
            if (child == 0) {
                become_run();
                return;
            }
        }
    }
    call(SYS_exit_group, 0, 0, 0);
}

#endif
