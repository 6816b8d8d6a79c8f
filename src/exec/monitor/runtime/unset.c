/* Unset values. New variables and blocks are filled with a mark, which a copy carries along, and
 * each value that the program uses is compared with it. A true value can equal the mark, so a
 * second run fills each origin with a byte of its own, and looks at that one use again. */
#include "monitor.h"

/* It is in no UTF-8 text, and as a pointer it leads nowhere. */
#define MARK 0xC1
#define FIRST_ORIGIN_BYTE 0x81
/* Any further ones share the byte after theirs. */
#define NAMED_ORIGINS 63
#define MOST_ORIGINS 4096
/* To touch all that a program reserves would cost it memory. */
#define MOST_BYTES_FILLED (1 << 20)

/* As `__builtin_classify_type` gives them. Those below a pointer are kinds of integer. */
enum { POINTER_CLASS = 5, REAL_CLASS = 8 };

long c4g_uses, c4g_origins;

/* The sites that have made unset memory, in the order in which they first did. */
static int origins[MOST_ORIGINS];

static long origin_index(int site)
{
    long index = 0;
    while (index < c4g_origins && origins[index] != site) {
        index++;
    }
    if (index == c4g_origins && index < MOST_ORIGINS) {
        origins[c4g_origins++] = site;
    }
    return index;
}

void *c4g_fill(int site, const volatile void *start, size_t size)
{
    long index = origin_index(site);
    int byte = MARK;
    if (c4g_orders.fill == FILL_ZERO || index >= c4g_orders.origins_filled) {
        byte = 0;
    } else if (c4g_orders.fill == FILL_BY_ORIGIN && c4g_orders.use) {
        byte = FIRST_ORIGIN_BYTE + (int)(index < NAMED_ORIGINS ? index : NAMED_ORIGINS);
    }
    size = size < MOST_BYTES_FILLED ? size : MOST_BYTES_FILLED;
    c4g_steps += (long)size / 256;
    memset((void *)start, byte, size);
    return NULL;
}

int c4g_last_filled_origin(void)
{
    long count = c4g_orders.origins_filled;
    return count > 0 && count <= c4g_origins ? origins[count - 1] : 0;
}

void c4g_check_bits(int site, uint64_t bits, size_t size)
{
    c4g_uses++;
    int byte = (int)(bits & 0xFF);
    if (c4g_orders.fill == FILL_MARK ? byte != MARK : c4g_uses != c4g_orders.use) {
        return;
    }
    if ((bits ^ (uint64_t)byte * 0x0101010101010101) << (64 - 8 * size)) {
        return;
    }
    int index = byte - FIRST_ORIGIN_BYTE;
    if (c4g_orders.fill == FILL_MARK || (index >= 0 && index <= NAMED_ORIGINS)) {
        c4g_details = (struct details){.origin = index < NAMED_ORIGINS ? origins[index] : 0};
        c4g_stop(site ? "unset" : "unset-text", site);
    }
}

void c4g_check_byte(const char *byte)
{
    c4g_check_bits(0, (unsigned char)*byte, 1);
}

static void check_argument(int site, int type, va_list value)
{
    int class = type / 256;
    size_t size = (size_t)type % 256;
    uint64_t bits = 0;
    if (class == REAL_CLASS && size == sizeof(float)) {
        float real = (float)va_arg(value, double);
        memcpy(&bits, &real, sizeof real);
    } else if (class == REAL_CLASS && size == sizeof(double)) {
        double real = va_arg(value, double);
        memcpy(&bits, &real, sizeof real);
    } else if (class <= POINTER_CLASS && size <= sizeof bits) {
        bits = size == sizeof bits ? va_arg(value, uint64_t) : va_arg(value, unsigned);
    } else {
        return;
    }
    c4g_check_bits(site, bits, size);
}

void c4g_use(int site, int type, ...)
{
    va_list value;
    va_start(value, type);
    check_argument(site, type, value);
    va_end(value);
}

/* Something that scanf is to write to. */
void c4g_target(int site, int type, ...)
{
    if (type / 256 != POINTER_CLASS && c4g_orders.checks_memory) {
        c4g_stop("no-address", site);
    }
    va_list value;
    va_start(value, type);
    check_argument(site, type, value);
    va_end(value);
}
