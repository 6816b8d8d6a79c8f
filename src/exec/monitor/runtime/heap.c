/* The program's blocks, and its leaks. Each size of slot, a power of two, has a region to itself,
 * so the block at an address is found by arithmetic. The C library keeps its own blocks elsewhere,
 * which is why an unclosed file is no leak. */
#include "monitor.h"

#include <errno.h>
#include <setjmp.h>

#define SMALLEST_SLOT_BITS 7
#define REGION_BITS 32
#define REGIONS (REGION_BITS - SMALLEST_SLOT_BITS + 1)
/* From the start of a slot to its block, and the least from there to the next slot. */
#define GAP_BEFORE 64
#define GAP_AFTER 16
/* Freed slots of a size are left alone until there are this many bytes of them. */
#define QUARANTINE_BYTES (8UL << 20)

enum state { UNUSED, LIVE, REACHED, FREED };

struct slot {
    /* In the queue of freed slots, or among the reached ones that have yet to be scanned. */
    struct slot *next;
    size_t size;
    struct position made;
    int freed_at;
    enum state state;
};

struct region {
    size_t used_bytes;
    size_t freed_bytes;
    struct slot *oldest_freed;
    struct slot *newest_freed;
};

static struct region regions[REGIONS];
/* Complemented, so that the scan does not take it for a pointer to the first slot. */
static uintptr_t heap_complement;
static size_t live_bytes;
static long live_blocks;
static struct slot *unscanned;

#define HEAP (~heap_complement)
#define SLOT_BYTES(region) (1UL << (SMALLEST_SLOT_BITS + (region)))
#define SLOT(region, offset) ((struct slot *)(HEAP + ((uintptr_t)(region) << REGION_BITS) + (offset)))
#define REGION_OF(address) (((uintptr_t)(address) - HEAP) >> REGION_BITS)
#define BLOCK(slot) ((uintptr_t)(slot) + GAP_BEFORE)

int c4g_is_in_heap(uintptr_t address)
{
    return heap_complement && REGION_OF(address) < REGIONS;
}

static struct slot *slot_at(uintptr_t address)
{
    size_t region = REGION_OF(address);
    return SLOT(region, (uint32_t)(address - HEAP) & ~(SLOT_BYTES(region) - 1));
}

int c4g_is_in_block(uintptr_t address)
{
    return c4g_is_in_heap(address) && address - BLOCK(slot_at(address)) < slot_at(address)->size;
}

static int own_site(struct position position)
{
    return IS_OWN(position.site) ? position.site : position.caller;
}

const char *c4g_heap_fault(uintptr_t anchor, uintptr_t start, size_t size)
{
    const struct slot *slot = slot_at(anchor);
    size_t offset = start - BLOCK(slot);
    if (slot->state != FREED && size <= slot->size && offset <= slot->size - size) {
        return NULL;
    }
    int origin = slot->state == FREED ? slot->freed_at : own_site(slot->made);
    c4g_details = (struct details){.origin = origin, .value = (long)offset, .size = (long)slot->size};
    return slot->state == FREED ? "freed" : "outside";
}

static struct slot *take_slot(size_t index)
{
    struct region *region = &regions[index];
    struct slot *slot = region->oldest_freed;
    if (region->freed_bytes > QUARANTINE_BYTES) {
        region->oldest_freed = slot->next;
        region->freed_bytes -= SLOT_BYTES(index);
        return slot;
    }
    if (region->used_bytes >> REGION_BITS) {
        return NULL;
    }
    region->used_bytes += SLOT_BYTES(index);
    return SLOT(index, region->used_bytes - SLOT_BYTES(index));
}

void *c4g_lib_malloc(size_t size)
{
    CALLED_FOR_LIBRARY();
    if (!heap_complement) {
        heap_complement = ~(uintptr_t)c4g_reserve(0, (size_t)REGIONS << REGION_BITS);
    }
    if (c4g_orders.most_bytes && size > (size_t)c4g_orders.most_bytes - live_bytes) {
        c4g_details = (struct details){.size = (long)size};
        c4g_stop("out-of-memory", 0);
    }
    size_t region = 0;
    while (region < REGIONS && SLOT_BYTES(region) - GAP_BEFORE - GAP_AFTER < size) {
        region++;
    }
    struct slot *slot = region < REGIONS ? take_slot(region) : NULL;
    if (!slot) {
        errno = ENOMEM;
        return NULL;
    }
    *slot = (struct slot){.size = size, .made = c4g_here, .state = LIVE};
    live_bytes += size;
    live_blocks++;
    c4g_fill(c4g_here.site, (void *)BLOCK(slot), size);
    return (void *)BLOCK(slot);
}

/* NULL for a block of the library's, and for a fault in a run that checks none. */
static struct slot *slot_to_free(void *block)
{
    uintptr_t address = (uintptr_t)block;
    struct slot *slot = c4g_is_in_heap(address) ? slot_at(address) : NULL;
    int is_block = slot && address == BLOCK(slot) && slot->state != UNUSED;
    if (is_block && slot->state != FREED) {
        return slot;
    }
    if (c4g_orders.checks_memory && (slot || c4g_is_variable(address))) {
        c4g_details = (struct details){.origin = is_block ? slot->freed_at : 0};
        c4g_stop(is_block ? "double-free" : "bad-free", 0);
    }
    return NULL;
}

void c4g_lib_free(void *block)
{
    CALLED_FOR_LIBRARY();
    struct slot *slot = slot_to_free(block);
    if (!slot) {
        free(c4g_is_in_heap((uintptr_t)block) ? NULL : block);
        return;
    }
    struct region *region = &regions[REGION_OF(slot)];
    slot->state = FREED;
    slot->freed_at = own_site(c4g_here);
    slot->next = NULL;
    *(region->oldest_freed ? &region->newest_freed->next : &region->oldest_freed) = slot;
    region->newest_freed = slot;
    region->freed_bytes += SLOT_BYTES(REGION_OF(slot));
    live_bytes -= slot->size;
    live_blocks--;
}

void *c4g_lib_calloc(size_t count, size_t size)
{
    size_t bytes = size && count > SIZE_MAX / size ? SIZE_MAX : count * size;
    char *block = c4g_lib_malloc(bytes);
    /* Pages that are 0 already stay untouched. */
    for (size_t at = 0; block && at < bytes; at += 4096) {
        size_t length = bytes - at < 4096 ? bytes - at : 4096;
        if (block[at] || memcmp(block + at, block + at + 1, length - 1)) {
            memset(block + at, 0, length);
        }
    }
    return block;
}

void *c4g_lib_realloc(void *old, size_t size)
{
    const struct slot *slot = slot_to_free(old);
    if (old && !slot) {
        return realloc(old, size);
    }
    void *block = size || !old ? c4g_lib_malloc(size) : NULL;
    if (block && slot) {
        memcpy(block, old, size < slot->size ? size : slot->size);
        c4g_steps += (long)slot->size / 256;
    }
    if (block || !size) {
        c4g_lib_free(old);
    }
    return block;
}

void *c4g_lib_reallocarray(void *old, size_t count, size_t size)
{
    return c4g_lib_realloc(old, size && count > SIZE_MAX / size ? SIZE_MAX : count * size);
}

void c4g_keep(const void *block)
{
    struct slot *slot = c4g_is_in_heap((uintptr_t)block) ? slot_at((uintptr_t)block) : NULL;
    if (slot && slot->state == LIVE) {
        slot->state = REACHED;
    }
}

/* Any word that points into a slot keeps it. */
static void scan(uintptr_t start, uintptr_t end)
{
    for (uintptr_t at = (start + 7) & ~7UL; at + sizeof at <= end; at += sizeof at) {
        uintptr_t word = *(const uintptr_t *)at;
        struct slot *slot = word && c4g_is_in_heap(word) ? slot_at(word) : NULL;
        if (slot && slot->state == LIVE) {
            slot->state = REACHED;
            slot->next = unscanned;
            unscanned = slot;
        }
    }
}

/* False where the program's global variables cannot be found. */
static int reach_from_roots(void)
{
#ifdef __linux__
    extern char __data_start[], _end[];
    scan((uintptr_t)__data_start, (uintptr_t)_end);
#else
    return 0;
#endif
    /* Below the environment is `argv`, and below that its length. */
    const uintptr_t *arguments = (const uintptr_t *)c4g_stack_top - 1;
    while (arguments[-1] > 0xFFFFF) {
        arguments--;
    }
    jmp_buf registers;
    (void)setjmp(registers);
    scan(c4g_has_main_returned ? (uintptr_t)arguments : (uintptr_t)&registers, c4g_stack_top);
    while (unscanned) {
        const struct slot *slot = unscanned;
        unscanned = slot->next;
        scan(BLOCK(slot), BLOCK(slot) + slot->size);
    }
    return 1;
}

/* The details get the number and the bytes of the lost blocks that one of the student's lines made. */
int c4g_find_leak(void)
{
    if (!live_blocks || !reach_from_roots()) {
        return 0;
    }
    for (size_t region = 0; region < REGIONS; region++) {
        for (size_t offset = 0; offset < regions[region].used_bytes; offset += SLOT_BYTES(region)) {
            const struct slot *slot = SLOT(region, offset);
            if (slot->state != LIVE || !IS_OWN(slot->made.site)) {
                continue;
            }
            if (!c4g_details.value) {
                c4g_here = slot->made;
            }
            if (slot->made.site == c4g_here.site) {
                c4g_details.value++;
                c4g_details.size += (long)slot->size;
            }
        }
    }
    return c4g_details.value > 0;
}
