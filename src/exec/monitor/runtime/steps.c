/* Where the program is: its statement, its calls and its loops. */
#include "monitor.h"

/* Twice the limit in sites.rs, as each site has a choice of two numbers. */
#define SITE_NUMBERS 400002

/* The steps at which a loop last began, and last went round. */
struct loop {
    long entered;
    long turned;
};

struct position c4g_here;
long c4g_steps, c4g_depth;
int c4g_has_main_returned;

static struct loop *loops;
static int last_loop;
/* How often each pair of statements ran one after the other. Pairs may share a place. */
static unsigned char edges[EDGES];

void c4g_start_steps(void)
{
    loops = c4g_reserve(0, SITE_NUMBERS * sizeof *loops);
}

const char *c4g_coverage(void)
{
    static char list[COVERAGE_BYTES];
    int length = 0;
    for (int edge = 0; edge < EDGES && c4g_orders.covers; edge++) {
        int size = 0;
        while (edges[edge] >> size > 1) {
            size++;
        }
        if (edges[edge]) {
            length += snprintf(list + length, sizeof list - (size_t)length, ",%d", edge * 8 + size);
        }
    }
    return list + (length > 0);
}

void c4g_at(int site)
{
    if (c4g_orders.covers) {
        unsigned char *count = &edges[(c4g_here.site * 61 + site) % EDGES];
        *count += *count < UINT8_MAX;
    }
    c4g_here.site = site;
    if (IS_OWN(site)) {
        c4g_here.last = site;
    }
    if (++c4g_steps > c4g_orders.most_steps) {
        c4g_stop("out-of-steps", 0);
    }
}

void c4g_loop(int site)
{
    c4g_at(site);
    loops[site].entered = c4g_steps;
    last_loop = site > last_loop ? site : last_loop;
}

void c4g_turn(int site)
{
    loops[site].turned = c4g_steps;
    if (++c4g_steps > c4g_orders.most_steps) {
        c4g_stop("out-of-steps", site);
    }
}

/* The loop that began before the last quarter of the run, and was the latest to go round in it.
 * One that is inside it begins anew, and one that is around it does not go round. */
int c4g_running_loop(void)
{
    long since = c4g_steps / 4 * 3;
    int found = 0;
    for (int site = 1; site <= last_loop; site++) {
        const struct loop *loop = &loops[site];
        if (loop->entered < since && loop->turned > since && loop->turned > loops[found].turned) {
            found = site;
        }
    }
    return found;
}

long c4g_enter(int site)
{
    long outer = (long)c4g_here.caller << 32 | c4g_here.site;
    if (IS_OWN(c4g_here.site)) {
        c4g_here.caller = c4g_here.site;
    }
    c4g_depth++;
    c4g_at(site);
    return outer;
}

void c4g_leave(const long *outer)
{
    /* With no caller, the statement that returned is where the program ended. */
    if (--c4g_depth > 0 || c4g_has_main_returned) {
        c4g_here.site = (int)(*outer & INT32_MAX);
        c4g_here.caller = (int)(*outer >> 32);
    }
}

void c4g_leave_main(const long *outer)
{
    c4g_leave(outer);
    c4g_has_main_returned = c4g_depth == 0;
}
