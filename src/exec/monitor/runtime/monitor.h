/* What the parts of the monitor share. The monitor is linked into an instrumented program, reads
 * its orders from one file, and writes what it saw to another. It guards nothing: the program is
 * confined like any other. */
#ifndef C4G_MONITOR_H
#define C4G_MONITOR_H

#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "../instrument/probes.h"

/* Sites in the student's own files have odd numbers. */
#define IS_OWN(site) ((site) % 2)
/* Starts a function that the program calls. All of the stack below its frame is dead. */
#define CALLED() (c4g_stack_floor = (uintptr_t)__builtin_frame_address(0))
/* The same for one that stands in for the library's, and takes as long as many statements. */
#define CALLED_FOR_LIBRARY() (CALLED(), c4g_steps += 20)

/* The compiler is told the same offset. It marks the gaps of a frame in this shadow of the stack:
 * 0 for 8 bytes that are all good, 1 to 7 for the first so many, and otherwise a negative number. */
#define SHADOW(address) ((signed char *)(((address) >> 3) + 0x7fff8000))
#define OUT_OF_SCOPE ((signed char)0xF8)
#define ALLOCA_GAP ((signed char)0xCA)
#define IS_ON_STACK(address) (c4g_stack_top - (address) < (8UL << 20))

#define EDGES 4096
#define COVERAGE_BYTES (EDGES * 6 + 1)

enum fill { FILL_ZERO, FILL_MARK, FILL_BY_ORIGIN };

struct orders {
    long checks_memory;
    long fill;
    /* Origins past this many get 0. */
    long origins_filled;
    /* Under FILL_BY_ORIGIN, the one use to look at. */
    long use;
    long most_steps;
    long most_seconds;
    long most_bytes;
    long covers;
    /* The byte whose writer is wanted, or -1, and its file, which is empty for stdout. */
    long offset;
    char file[512];
};

struct position {
    int site;
    /* The innermost of the student's calls that led here. */
    int caller;
    /* The last of the student's statements that began. */
    int last;
};

/* Which of these an event fills in is told in report.rs. */
struct details {
    int origin;
    long value;
    long size;
    const char *name;
};

extern struct orders c4g_orders;
extern struct position c4g_here;
extern struct details c4g_details;
extern long c4g_steps, c4g_uses, c4g_origins, c4g_depth;
extern int c4g_has_main_returned, c4g_has_short_read, c4g_overflow;
extern uintptr_t c4g_stack_top, c4g_stack_floor;

void *c4g_reserve(uintptr_t address, size_t bytes);
/* Reports an event, at this site if it is not 0, and ends the program. */
_Noreturn void c4g_stop(const char *event, int site);

void c4g_start_steps(void);
int c4g_running_loop(void);
/* As a list in JSON, without its brackets. */
const char *c4g_coverage(void);
int c4g_has_unread_input(void);

int c4g_last_filled_origin(void);
void c4g_check_byte(const char *byte);
void c4g_check_bits(int site, uint64_t bits, size_t size);

void c4g_start_bounds(void);
void c4g_check_range(const void *start, size_t size);
size_t c4g_check_string(const char *text, size_t most);

int c4g_is_in_heap(uintptr_t address);
/* The event that an access would be, or NULL. `anchor` says which block is meant. */
const char *c4g_heap_fault(uintptr_t anchor, uintptr_t start, size_t size);
int c4g_is_in_block(uintptr_t address);
int c4g_is_variable(uintptr_t address);
void c4g_keep(const void *block);
int c4g_find_leak(void);

void c4g_check_printed(const char *format, va_list arguments);
void c4g_check_scanned(const char *format, va_list arguments, int count);
/* Whether the wanted byte was written. If not, the position is that of the last write. */
int c4g_find_writer(struct position *writer);

#endif
