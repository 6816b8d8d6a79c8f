/* Proves that a program will never end, so that it need not be given its whole limit.
 *
 * After a little CPU time the program is stepped through, an instruction at a time. If it comes back
 * to the same registers and memory, having asked nothing of the system or the clock, it will do so
 * for ever. Proved or not, the run ends with a signal that says which. */
#if defined __x86_64__ && defined __GLIBC__
#include <link.h>
#include <malloc.h>
#include <ucontext.h>

/* As runner.rs knows them. */
enum { UNPROVED = 63, PROVED = 64 };
enum { REAL_TIMER, USER_TIMER, CPU_TIMER };

#define MICROSECONDS_FIRST 10000
#define MOST_STEPS 6000
#define MOST_COMPARISONS 8
#define MOST_REGIONS 32
#define MOST_BYTES (8 << 20)
#define TRAP_FLAG 0x100
#define ARITHMETIC_FLAGS 0xCD5
#define RED_ZONE 128
/* Of the area that holds the x87 and SSE registers. */
#define FLOATING_BYTES 416

extern char *__libc_stack_end;

static struct {
    struct region {
        const char *start;
        size_t size;
    } regions[MOST_REGIONS];
    int region_count;
    size_t bytes;
    char *copy;
    greg_t registers[REG_EFL + 1];
    int steps, comparisons;
} state;
static char handlers_stack[64 << 10];

static void end_with(int number)
{
    long usual[4] = {0}, none = 0;
    syscall(SYS_rt_sigaction, (long)number, usual, NULL, sizeof none);
    syscall(SYS_rt_sigprocmask, (long)SIG_SETMASK, &none, NULL, sizeof none);
    call(SYS_kill, call(SYS_getpid, 0, 0, 0), number, 0);
}

static void give_up(int number)
{
    (void)number;
    end_with(UNPROVED);
}

static void add_region(const void *start, size_t size)
{
    state.bytes += size;
    if (state.region_count == MOST_REGIONS || state.bytes > MOST_BYTES) {
        end_with(UNPROVED);
    }
    state.regions[state.region_count++] = (struct region){start, size};
}

static int add_variables(struct dl_phdr_info *object, size_t size, void *unused)
{
    (void)size;
    (void)unused;
    for (int at = 0; at < object->dlpi_phnum; at++) {
        const ElfW(Phdr) *segment = &object->dlpi_phdr[at];
        size_t start = object->dlpi_addr + segment->p_vaddr;
        int is_own = (size_t)&state - start < segment->p_memsz;
        if (segment->p_type == PT_LOAD && (segment->p_flags & PF_W) && !is_own) {
            add_region((const void *)start, segment->p_memsz);
        } else if (segment->p_type == PT_TLS && object->dlpi_tls_data) {
            add_region(object->dlpi_tls_data, segment->p_memsz);
        }
    }
    return 0;
}

/* Copies the memory if `is_first`, and otherwise says whether it is as it was then. */
static int is_memory_same(int is_first)
{
    char *copy = state.copy;
    for (int region = 0; region < state.region_count; region++) {
        const char *start = state.regions[region].start;
        for (size_t at = 0; at < state.regions[region].size; at++, copy++) {
            if (is_first) {
                *copy = start[at];
            } else if (*copy != start[at]) {
                return 0;
            }
        }
    }
    return 1;
}

/* A system call, an interrupt, or a reading of the clock, of chance or of the processor's number. */
static int asks_outside(const unsigned char *code)
{
    while (*code == 0x66 || *code == 0xF3 || (*code & 0xF0) == 0x40) {
        code++;
    }
    return code[0] == 0xCD
        || (code[0] == 0x0F
            && (code[1] == 0x05 || code[1] == 0x34 || code[1] == 0x31 || code[1] == 0x01
                || code[1] == 0xC7 || code[1] == 0xA2));
}

static void remember(const mcontext_t *now)
{
    const char *stack = (const char *)now->gregs[REG_RSP] - RED_ZONE;
    add_region(stack, (size_t)(__libc_stack_end - stack));
    /* The kernel saves these at the same place at every step. */
    add_region(now->fpregs, FLOATING_BYTES);
    for (int at = 0; at <= REG_EFL; at++) {
        state.registers[at] = now->gregs[at];
    }
    is_memory_same(1);
}

static void step(int number, siginfo_t *details, void *context)
{
    (void)number;
    (void)details;
    const mcontext_t *now = &((ucontext_t *)context)->uc_mcontext;
    if (state.steps++ == 0) {
        remember(now);
    } else {
        int is_same = !((state.registers[REG_EFL] ^ now->gregs[REG_EFL]) & ARITHMETIC_FLAGS);
        for (int at = 0; at < REG_EFL; at++) {
            is_same &= state.registers[at] == now->gregs[at];
        }
        if (is_same && is_memory_same(0)) {
            end_with(PROVED);
        }
        state.comparisons += is_same;
    }
    if (state.steps > MOST_STEPS || state.comparisons > MOST_COMPARISONS
        || asks_outside((const unsigned char *)now->gregs[REG_RIP])) {
        end_with(UNPROVED);
    }
}

static int is_timer_set(int which)
{
    long timer[4] = {0};
    call(SYS_getitimer, which, (long)timer, 0);
    return timer[2] || timer[3];
}

static void handle(int number, void (*handler)(int, siginfo_t *, void *))
{
    struct sigaction action = {.sa_sigaction = handler, .sa_flags = SA_SIGINFO | SA_ONSTACK};
    sigaction(number, &action, NULL);
}

static void start_stepping(int number, siginfo_t *details, void *context)
{
    (void)number;
    (void)details;
    ucontext_t *program = context;
    /* From here on, no end but a proof may pass for the program's own. */
    const int faults[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT};
    for (size_t at = 0; at < sizeof faults / sizeof *faults; at++) {
        struct sigaction action = {.sa_handler = give_up, .sa_flags = SA_ONSTACK};
        sigaction(faults[at], &action, NULL);
    }
    struct mallinfo heap = mallinfo();
    if (has_mapped || heap.hblks || is_timer_set(REAL_TIMER) || is_timer_set(USER_TIMER)
        || sigismember(&program->uc_sigmask, SIGTRAP)
        || asks_outside((const unsigned char *)program->uc_mcontext.gregs[REG_RIP])) {
        end_with(UNPROVED);
    }
    add_region((const char *)call(SYS_brk, 0, 0, 0) - heap.arena, (size_t)heap.arena);
    dl_iterate_phdr(add_variables, NULL);
    state.copy = (char *)syscall(SYS_mmap, 0L, (long)MOST_BYTES, 3L, (long)(PRIVATE | NO_FILE), -1L, 0L);
    handle(SIGTRAP, step);
    program->uc_mcontext.gregs[REG_EFL] |= TRAP_FLAG;
}

/* A fork server does this once, for all its runs. */
__attribute__((visibility("hidden"))) void prepare_for_loops(void)
{
    stack_t stack = {.ss_sp = handlers_stack, .ss_size = sizeof handlers_stack};
    call(SYS_sigaltstack, (long)&stack, 0, 0);
    handle(SIGPROF, start_stepping);
}

__attribute__((visibility("hidden"))) void watch_for_loop(void)
{
    static const long once[4] = {0, 0, 0, MICROSECONDS_FIRST};
    call(SYS_setitimer, CPU_TIMER, (long)once, 0);
}

#else

__attribute__((visibility("hidden"))) void watch_for_loop(void) {}

#endif
