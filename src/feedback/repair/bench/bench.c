/* Linked around a program that has switches, to try many edits in one process. It reads a plan,
 * calls the program's `main` once for each trial, and writes a report. It is confined as the program
 * is, sees only inputs that the student may see, and proves nothing: it only finds what to build.
 *
 * Its parts are one unit, which is built once. */
#include "switches.h"
#undef while
#undef for
#undef goto
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include <fcntl.h>
#include <setjmp.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "state.h"
#include "library.h"
#include "trial.h"
#include "score.h"

#define PLAN_FILE "c4grade-plan"
#define REPORT_FILE "c4grade-report"
#define HEAD_BYTES 32

/* As `Mode` in plan.rs. */
enum mode { ONCE, SURVEY, SCORE, TRACE, SCREEN };

static unsigned next_number(void)
{
    return *bench.plan++;
}

static struct bytes next_bytes(void)
{
    struct bytes bytes;
    bytes.length = next_number();
    bytes.start = (char *)bench.plan;
    bench.plan += bytes.length / 4 + 1;
    return bytes;
}

static struct list next_list(void)
{
    struct list list;
    unsigned index;
    list.count = next_number();
    list.items = __real_malloc((list.count + 1) * sizeof *list.items);
    for (index = 0; index < list.count; index++) {
        list.items[index] = next_bytes();
    }
    return list;
}

/* A count, and then a site and its version for each. */
static const unsigned *next_switches(void)
{
    const unsigned *switches = bench.plan;
    bench.plan += 1 + 2 * switches[0];
    return switches;
}

static void read_plan(void)
{
    FILE *file = __real_fopen(PLAN_FILE, "rb");
    unsigned length = 0;
    unsigned index;
    if (!file || fread(&length, sizeof length, 1, file) != 1) {
        _exit(1);
    }
    bench.plan = __real_malloc(length);
    if (!bench.plan || fread(bench.plan, 1, length, file) != length) {
        _exit(1);
    }
    __real_fclose(file);
    unlink(PLAN_FILE);
    bench.mode = next_number();
    bench.most_work = next_number();
    bench.site_count = next_number();
    bench.test_count = next_number();
    bench.tests = __real_calloc(bench.test_count + 1, sizeof *bench.tests);
    for (index = 0; index < bench.test_count; index++) {
        struct test *test = &bench.tests[index];
        test->most_steps = next_number();
        test->status = (int)next_number();
        test->is_loose = next_number();
        test->arguments = next_list();
        test->input = next_bytes();
        test->given = next_list();
        test->wanted = next_list();
        test->target = next_bytes();
    }
    set_switches(next_switches(), 1);
}

/* Whatever a trial then does to the process, the harness knows how far it came. */
static void save_report(void)
{
    char head[HEAD_BYTES + 1];
    size_t news = bench.report_length - bench.saved_length;
    sprintf(head, "%010u %020lu\n", bench.candidates_begun, bench.work);
    if (pwrite(bench.report_file, head, HEAD_BYTES, 0) != HEAD_BYTES
        || (news && pwrite(bench.report_file, bench.report + bench.saved_length, news, HEAD_BYTES + bench.saved_length) < 0)) {
        _exit(1);
    }
    bench.saved_length = bench.report_length;
}

static void on_signal(int number)
{
    (void)number;
    if (bench.is_in_trial) {
        end_trial(CRASHED);
    }
    /* A trial has damaged the bench. What is left of the plan goes to a fresh process. */
    _exit(0);
}

/* The heap would start just past the program's globals, where an overrun would reach the plan. */
static void move_heap_away(void)
{
    size_t start = (size_t)sbrk(MOAT_BYTES + PAGE_BYTES);
    mprotect((void *)((start + PAGE_BYTES - 1) / PAGE_BYTES * PAGE_BYTES), MOAT_BYTES, PROT_NONE);
}

static void catch_signals(void)
{
    static const int numbers[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGTRAP};
    struct sigaction action;
    stack_t stack;
    unsigned index;
    stack.ss_size = 1 << 16;
    stack.ss_sp = reserve(stack.ss_size);
    stack.ss_flags = 0;
    sigaltstack(&stack, NULL);
    memset(&action, 0, sizeof action);
    action.sa_handler = on_signal;
    action.sa_flags = SA_ONSTACK | SA_NODEFER;
    for (index = 0; index < sizeof numbers / sizeof *numbers; index++) {
        sigaction(numbers[index], &action, NULL);
    }
}

/* For each test: its ending, its steps, and a letter for each four sites. */
static void survey(void)
{
    unsigned index, site;
    for (index = 0; index < bench.test_count; index++) {
        const unsigned char *reached = bench.reached;
        memset(bench.reached, 0, sizeof bench.reached);
        try_test(&bench.tests[index]);
        report("%d %lu ", bench.ending, bench.steps);
        for (site = 0; site < bench.site_count; site += 4) {
            report("%x", reached[site] | reached[site + 1] << 1 | reached[site + 2] << 2 | reached[site + 3] << 3);
        }
        report("\n");
        save_report();
    }
}

/* For each test on which the program ends: the length of its marked output, and that output. */
static void trace(void)
{
    unsigned index;
    bench.is_tracing = 1;
    for (index = 0; index < bench.test_count; index++) {
        try_test(&bench.tests[index]);
        if (bench.ending != ENDED || bench.report_length + bench.output_length > FULL_REPORT) {
            return;
        }
        report("%lu\n", (unsigned long)bench.output_length);
        memcpy(bench.report + bench.report_length, bench.output, bench.output_length);
        bench.report_length += bench.output_length;
    }
}

/* How many tests it passes before the first that it does not. */
static void screen(const unsigned *switches)
{
    unsigned index;
    set_switches(switches, 1);
    for (index = 0; index < bench.test_count; index++) {
        try_test(&bench.tests[index]);
        if (!is_on_target(&bench.tests[index])) {
            break;
        }
    }
    set_switches(switches, 0);
    report("%u %u\n", bench.candidates_begun - 1, index);
}

int __wrap_main(int count, char **arguments, char **environment)
{
    unsigned candidates;
    move_heap_away();
    read_plan();
    if (bench.mode == ONCE) {
        return __real_main(count, arguments, environment);
    }
    bench.environment = environment;
    bench.report_file = open(REPORT_FILE, O_WRONLY | O_CREAT, 0600);
    save_report();
    prepare_trials();
    catch_signals();
    if (bench.mode == SURVEY) {
        survey();
    } else if (bench.mode == TRACE) {
        trace();
    } else if (bench.mode == SCORE) {
        score_base();
    }
    candidates = next_number();
    while (bench.candidates_begun < candidates && bench.work < bench.most_work && bench.report_length < FULL_REPORT) {
        bench.candidates_begun++;
        save_report();
        if (bench.mode == SCORE) {
            score_candidate(next_switches());
        } else {
            screen(next_switches());
        }
    }
    save_report();
    _exit(0);
}
