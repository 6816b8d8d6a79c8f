/* The marks on the stack that the compiler does not write itself. */
#include "monitor.h"

#define GAP_BYTES 32UL

static void mark_stack(uintptr_t start, uintptr_t end, int mark)
{
    if (start && start < end && IS_ON_STACK(start)) {
        memset(SHADOW(start), mark, (end + 7 - start) / 8);
    }
}

/* The bytes are good, and start at a multiple of 8. */
static void clear_marks(uintptr_t start, uintptr_t end)
{
    mark_stack(start, end, 0);
    if (end % 8 && IS_ON_STACK(start)) {
        *SHADOW(end) = (signed char)(end % 8);
    }
}

/* Before `longjmp` or `exit`, after which no frame clears its own marks. */
void __asan_handle_no_return(void)
{
    mark_stack((uintptr_t)__builtin_frame_address(0), c4g_stack_top, 0);
}

void __asan_alloca_poison(void *block, long size)
{
    uintptr_t start = (uintptr_t)block;
    uintptr_t end = start + (uintptr_t)size;
    uintptr_t gap_end = (end + GAP_BYTES - 1) / GAP_BYTES * GAP_BYTES + GAP_BYTES;
    mark_stack(start - GAP_BYTES, gap_end, ALLOCA_GAP);
    clear_marks(start, end);
}

void __asan_allocas_unpoison(void *start, long end)
{
    mark_stack((uintptr_t)start, (uintptr_t)end & ~7UL, 0);
}

void __asan_poison_stack_memory(void *start, long size)
{
    mark_stack((uintptr_t)start, (uintptr_t)start + (uintptr_t)size, OUT_OF_SCOPE);
}

void __asan_unpoison_stack_memory(void *start, long size)
{
    clear_marks((uintptr_t)start, (uintptr_t)start + (uintptr_t)size);
}

/* clang's way to write a long run of one mark. */
#define ON_MARKS(mark) \
    void __asan_set_shadow_##mark(void *shadow, size_t count) \
    { \
        memset(shadow, 0x##mark, count); \
    }
ON_MARKS(00)
ON_MARKS(f1)
ON_MARKS(f2)
ON_MARKS(f3)
ON_MARKS(f5)
ON_MARKS(f8)
