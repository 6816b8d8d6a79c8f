/* The start and the end of a run: the orders, the signals and the report. */
#include "monitor.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/time.h>

#define ORDERS_FILE "c4grade-orders"
#define REPORT_FILE "c4grade-report"
#define SIGNAL_STACK_BYTES (256 << 10)
/* A fault this far below the top of the stack is its overflow. */
#define STACK_NEARLY_FULL (7UL << 20)
#define STACK_FAR_OVERRUN (4UL << 30)

extern char **environ;

struct orders c4g_orders;
struct details c4g_details;
uintptr_t c4g_stack_top, c4g_stack_floor;
int c4g_overflow;

static int zero_divisor;
static long zero_divisor_step;
static char report_path[4096];
static pid_t first_process;

void *c4g_reserve(uintptr_t address, size_t bytes)
{
    int flags = MAP_PRIVATE | MAP_ANON | MAP_NORESERVE;
    void *start = mmap((void *)address, bytes, PROT_READ | PROT_WRITE, flags, -1, 0);
    if (start == MAP_FAILED || (address && start != (void *)address)) {
        _exit(1);
    }
    return start;
}

/* Of several processes, the first to meet a fault has the last word. */
static int is_fault_reported(void)
{
    const char ended[] = "{\"event\":\"ended";
    char start[sizeof ended] = "";
    int file = open(report_path, O_RDONLY);
    int is_reported = file >= 0 && read(file, start, sizeof start - 1) > 0 && memcmp(start, ended, sizeof ended);
    close(file);
    return is_reported;
}

static const char *truth(int value)
{
    return value ? "true" : "false";
}

static void write_report(const char *event)
{
    const char *name = c4g_details.name ? c4g_details.name : "";
    int name_length = (int)strspn(name, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_");
    struct position writer = {0, 0, 0};
    int is_written = c4g_find_writer(&writer);
    int has_input_ended = feof(stdin);
    static char text[1024 + COVERAGE_BYTES];
    int length = snprintf(text, sizeof text,
        "{\"event\":\"%s\",\"at\":[%d,%d,%d],\"origin\":%d,\"value\":%ld,\"size\":%ld,\"name\":\"%.*s\","
        "\"steps\":%ld,\"uses\":%ld,\"origins\":%ld,\"last_filled\":%d,\"depth\":%ld,\"overflow\":%d,\"running_loop\":%d,"
        "\"has_input_ended\":%s,\"has_short_read\":%s,\"has_unread_input\":%s,\"coverage\":[%s],"
        "\"writer\":[%d,%d,%d],\"is_written\":%s}",
        event, c4g_here.site, c4g_here.caller, c4g_here.last, c4g_details.origin, c4g_details.value,
        c4g_details.size, name_length < 80 ? name_length : 80, name, c4g_steps, c4g_uses, c4g_origins,
        c4g_last_filled_origin(), c4g_depth, c4g_overflow, c4g_running_loop(),
        truth(has_input_ended), truth(c4g_has_short_read), truth(c4g_has_unread_input()), c4g_coverage(),
        writer.site, writer.caller, writer.last, truth(is_written));
    /* The program may have used up its descriptors. */
    close(STDIN_FILENO);
    if (is_fault_reported()) {
        return;
    }
    int file = open(report_path, O_WRONLY | O_CREAT | O_TRUNC, 0600);
    if (write(file, text, (size_t)length) != length) {
        _exit(1);
    }
}

_Noreturn void c4g_stop(const char *event, int site)
{
    if (site) {
        c4g_here.site = site;
    }
    write_report(event);
    _exit(0);
}

void c4g_zero_divisor(int site)
{
    zero_divisor = site;
    zero_divisor_step = c4g_steps;
}

static void on_signal(int number, siginfo_t *info, void *context)
{
    (void)context;
    uintptr_t below_top = c4g_stack_top - (uintptr_t)info->si_addr;
    c4g_details = (struct details){.value = (long)info->si_addr};
    if (number == SIGPROF) {
        c4g_stop("out-of-time", 0);
    } else if (number == SIGXFSZ) {
        c4g_stop("out-of-room", 0);
    } else if (number == SIGFPE && zero_divisor && zero_divisor_step == c4g_steps) {
        c4g_stop("division", zero_divisor);
    } else if (number != SIGSEGV && number != SIGBUS) {
        c4g_stop("signal", 0);
    } else if (below_top > STACK_NEARLY_FULL && below_top < STACK_FAR_OVERRUN) {
        c4g_stop("stack", 0);
    }
    /* The kernel gives no address for one that no page could have. */
    c4g_stop(info->si_code == SEGV_MAPERR || info->si_code == SEGV_ACCERR ? "address" : "wild", 0);
}

static void catch_signals(void)
{
    stack_t stack = {.ss_sp = c4g_reserve(0, SIGNAL_STACK_BYTES), .ss_size = SIGNAL_STACK_BYTES};
    sigaltstack(&stack, NULL);
    struct sigaction action = {.sa_flags = SA_SIGINFO | SA_ONSTACK};
    action.sa_sigaction = on_signal;
    sigfillset(&action.sa_mask);
    const int numbers[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT, SIGXFSZ, SIGPROF};
    for (size_t at = 0; at < sizeof numbers / sizeof *numbers; at++) {
        sigaction(numbers[at], &action, NULL);
    }
    struct itimerval timer = {.it_value.tv_sec = c4g_orders.most_seconds};
    setitimer(ITIMER_PROF, &timer, NULL);
}

static void read_orders(void)
{
    char text[1024] = "";
    int file = open(ORDERS_FILE, O_RDONLY);
    if (read(file, text, sizeof text - 1) <= 0 || !getcwd(report_path, sizeof report_path - 32)) {
        _exit(1);
    }
    close(file);
    /* A command may run the program again. */
    if (text[0] == '0') {
        unlink(ORDERS_FILE);
    }
    strcat(report_path, "/" REPORT_FILE);
    struct orders *orders = &c4g_orders;
    sscanf(text + 1, "%ld %ld %ld %ld %ld %ld %ld %ld %ld %511[^\n]", &orders->checks_memory, &orders->fill,
        &orders->origins_filled, &orders->use, &orders->most_steps, &orders->most_seconds,
        &orders->most_bytes, &orders->covers, &orders->offset, orders->file);
}

/* Before any constructor of the program's. */
__attribute__((constructor(101))) static void start_monitor(void)
{
    c4g_stack_top = (uintptr_t)environ;
    first_process = getpid();
    read_orders();
    c4g_start_steps();
    c4g_start_bounds();
    catch_signals();
    errno = 0;
}

/* After the program's own destructors, and whatever it gave to `atexit`. */
__attribute__((destructor(101))) static void end_monitor(void)
{
    c4g_details = (struct details){0};
    /* A child need not free what it inherits. */
    if (getpid() == first_process) {
        write_report(c4g_orders.checks_memory && c4g_find_leak() ? "leak" : "ended");
    }
}

void c4g_lib__exit(int status)
{
    if (getpid() == first_process) {
        write_report("ended");
    }
    _exit(status);
}

void c4g_lib__Exit(int status)
{
    c4g_lib__exit(status);
}

/* The compiler calls these when signed arithmetic overflows. */
#define ON_OVERFLOW(operation) \
    void __ubsan_handle_##operation##_overflow(void *data, void *left, void *right) \
    { \
        (void)data, (void)left, (void)right; \
        c4g_overflow = c4g_overflow ? c4g_overflow : c4g_here.site; \
    }
ON_OVERFLOW(add)
ON_OVERFLOW(sub)
ON_OVERFLOW(mul)
ON_OVERFLOW(divrem)

void __ubsan_handle_negate_overflow(void *data, void *value)
{
    __ubsan_handle_sub_overflow(data, NULL, value);
}
