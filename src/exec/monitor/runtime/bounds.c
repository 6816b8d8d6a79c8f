/* Memory errors. The compiler leaves gaps around variables, and calls the `__asan_` functions at
 * each access, as it does for a kernel: that needs none of its sanitizer libraries. */
#include "monitor.h"

/* Far more than the stack, so that a frame which is too large for it faults on the stack itself. */
#define SHADOWED_BYTES (4UL << 30)
#define FRAME_MAGIC 0x41B58AB3
#define MOST_GLOBALS 4096
#define NEAR_NULL 4096

/* As the compiler lays it out. */
struct global {
    uintptr_t start;
    size_t size;
    size_t size_with_gap;
    const char *name;
    const void *unused[4];
};

/* In order of address. */
static const struct global *globals[MOST_GLOBALS];
static size_t global_count;

void c4g_start_bounds(void)
{
    uintptr_t start = (uintptr_t)SHADOW(c4g_stack_top - SHADOWED_BYTES) & ~0xFFFFUL;
    c4g_reserve(start, SHADOWED_BYTES / 8 + 0x20000);
}

static const struct global *global_at(uintptr_t address)
{
    size_t low = 0, high = global_count;
    while (high - low > 1) {
        size_t middle = (low + high) / 2;
        *(globals[middle]->start <= address ? &low : &high) = middle;
    }
    return high && address - globals[low]->start < globals[low]->size_with_gap ? globals[low] : NULL;
}

int c4g_is_variable(uintptr_t address)
{
    return IS_ON_STACK(address) || global_at(address);
}

/* A frame starts with a magic number and a text: a count, and then "offset size length name" for
 * each variable. The one that the address is in, or nearest to, goes into the details. */
static void describe_local(uintptr_t address)
{
    const uintptr_t *frame = (const uintptr_t *)(address & ~7UL);
    while ((uintptr_t)frame > c4g_stack_floor && !(*SHADOW((uintptr_t)frame) < 0 && *frame == FRAME_MAGIC)) {
        frame--;
    }
    if (*frame != FRAME_MAGIC) {
        return;
    }
    char *text = (char *)frame[1];
    long nearest = 256;
    for (long count = strtol(text, &text, 10); count > 0; count--) {
        long offset = (long)(address - (uintptr_t)frame) - strtol(text, &text, 10);
        long size = strtol(text, &text, 10);
        long length = strtol(text, &text, 10);
        long distance = offset < 0 ? -offset : offset < size ? 0 : offset - size;
        if (distance < nearest) {
            nearest = distance;
            c4g_details = (struct details){.value = offset, .size = size, .name = text + 1};
        }
        text += length + 1;
    }
}

static const char *stack_fault(uintptr_t start, size_t size)
{
    if (start < c4g_stack_floor) {
        return "dead-local";
    }
    for (uintptr_t at = start; at - start < size && at < c4g_stack_top; at = (at | 7) + 1) {
        uintptr_t last = (at | 7) - start < size ? at | 7 : start + size - 1;
        signed char mark = *SHADOW(at);
        if (mark && (signed char)(last & 7) >= mark) {
            /* No frame lists an array of variable length. */
            if (mark != ALLOCA_GAP && *SHADOW(at + 8) != ALLOCA_GAP) {
                describe_local(start);
            }
            return mark == OUT_OF_SCOPE ? "dead-local" : "outside";
        }
    }
    return NULL;
}

static const char *fault_in(uintptr_t start, size_t size)
{
    if (IS_ON_STACK(start)) {
        return stack_fault(start, size);
    }
    if (c4g_is_in_heap(start)) {
        return c4g_heap_fault(start, start, size);
    }
    const struct global *global = global_at(start);
    if (global && (size > global->size || start - global->start > global->size - size)) {
        long offset = (long)(start - global->start);
        c4g_details = (struct details){.value = offset, .size = (long)global->size, .name = global->name};
        return "outside";
    }
    return start < NEAR_NULL ? "null" : NULL;
}

void c4g_check_range(const void *start, size_t size)
{
    const char *event = c4g_orders.checks_memory && size ? fault_in((uintptr_t)start, size) : NULL;
    if (event) {
        c4g_stop(event, 0);
    }
}

/* Its length, up to `most`. */
size_t c4g_check_string(const char *text, size_t most)
{
    size_t length = 0;
    for (; length < most; length++) {
        c4g_check_range(text + length, 1);
        c4g_check_byte(text + length);
        if (!text[length]) {
            break;
        }
    }
    c4g_steps += (long)length / 4;
    return length;
}

void c4g_pointer(int site, const volatile void *pointer)
{
    c4g_check_bits(site, (uintptr_t)pointer, sizeof pointer);
    if (!pointer && c4g_orders.checks_memory) {
        c4g_stop("null", site);
    }
}

/* `whole` is the size of the array, or 0 where there is only a pointer. */
long c4g_index(int site, const volatile void *base, size_t whole, size_t element, int is_accessed, long index)
{
    CALLED();
    if (!whole) {
        c4g_pointer(site, base);
    }
    if (!is_accessed || !element || !c4g_orders.checks_memory) {
        return index;
    }
    if (whole) {
        if ((size_t)index >= whole / element) {
            c4g_details = (struct details){.value = index, .size = (long)(whole / element)};
            c4g_stop("index", site);
        }
        return index;
    }
    uintptr_t start = (uintptr_t)base;
    uintptr_t address = start + (size_t)index * element;
    const char *event = c4g_is_in_block(start) ? c4g_heap_fault(start, address, 1) : fault_in(address, 1);
    if (event && !strcmp(event, "outside")) {
        /* The count of elements is told only if the index counts from the start of the object. */
        int is_from_start = c4g_details.value == (long)(address - start);
        c4g_details.size = is_from_start ? c4g_details.size / (long)element : -1;
        c4g_details.value = index;
        event = "index";
    }
    if (event) {
        c4g_stop(event, site);
    }
    return index;
}

#define ON_ACCESS(name, size) \
    void __asan_##name##_noabort(void *start) \
    { \
        CALLED(); \
        c4g_check_range(start, size); \
    }
#define ON_ACCESSES(size) ON_ACCESS(load##size, size) ON_ACCESS(store##size, size)
ON_ACCESSES(1)
ON_ACCESSES(2)
ON_ACCESSES(4)
ON_ACCESSES(8)
ON_ACCESSES(16)

void __asan_loadN_noabort(void *start, long size)
{
    CALLED();
    c4g_check_range(start, (size_t)size);
}

void __asan_storeN_noabort(void *start, long size)
{
    __asan_loadN_noabort(start, size);
}

void __asan_register_globals(void *first, long count)
{
    for (const struct global *global = first; count-- && global_count < MOST_GLOBALS; global++) {
        size_t at = global_count++;
        for (; at && globals[at - 1]->start > global->start; at--) {
            globals[at] = globals[at - 1];
        }
        globals[at] = global;
    }
}

void __asan_unregister_globals(void *first, long count)
{
    (void)first, (void)count;
}
