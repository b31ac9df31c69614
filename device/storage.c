// Takes small storage from the heap and large storage from huge pages, and staggers where each starts.
#include "device/storage.h"

#include "device/allocate.h"
#include "device/limits.h"
#include "device/settings.h"

#include <stdatomic.h>
#include <stdint.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <unistd.h>

enum {
    HUGE_PAGE = 2 << 20,
    L1_WAY = 4 << 10, // addresses this far apart share a set of the first-level cache
    SMALLEST_STAGGERED = 64 << 10,
    STAGGER_STEP = L1_WAY + 9 * LIMIT_BASE_ALIGNMENT,
    STAGGER_COUNT = L1_WAY / LIMIT_BASE_ALIGNMENT,
};

// Kernels walk several buffers in step. If all began on a page boundary, element i of each would fall in the same
// cache set. Neighbours start over a kilobyte apart within a page, so that no load is mistaken for a recent store.
static size_t next_stagger(void) {
    static atomic_uint count;
    return (size_t)(atomic_fetch_add_explicit(&count, 1, memory_order_relaxed) % STAGGER_COUNT) * STAGGER_STEP;
}

static bool take_from_heap(Storage *storage, size_t size, size_t alignment) {
    size_t stagger = 0;
    if (size >= SMALLEST_STAGGERED && alignment < L1_WAY) {
        stagger = (next_stagger() % L1_WAY) & -alignment;
        alignment = L1_WAY;
    }
    unsigned char *allocation = allocate_aligned(alignment, roundup(stagger + size, alignment));
    if (!allocation) return false;
    *storage = (Storage){.bytes = allocation + stagger, .allocation = allocation};
    return true;
}

static bool map_huge_pages(Storage *storage, size_t size, size_t alignment) {
    size_t stagger = next_stagger() & -alignment;
    size_t boundary = alignment > HUGE_PAGE ? alignment : HUGE_PAGE;
    size_t used = roundup(stagger + size, (size_t)getpagesize());
    unsigned char *mapping = allocate_pages(used + boundary);
    if (!mapping) return false;
    unsigned char *first_page = mapping + (-(uintptr_t)mapping & (boundary - 1));
    madvise(first_page, used, MADV_HUGEPAGE); // only advice: small pages work too
    *storage = (Storage){.bytes = first_page + stagger, .allocation = mapping, .mapped_size = used + boundary};
    return true;
}

bool storage_allocate(Storage *storage, size_t size, size_t alignment) {
    if (size > SIZE_MAX / 4 || alignment > SIZE_MAX / 4) return false;
    // Some allocators leave no gap between blocks, and check mode would take an overrun for an access to the next.
    if (setting_checks_kernels()) size += LIMIT_BASE_ALIGNMENT;
    if (alignment < LIMIT_BASE_ALIGNMENT) alignment = LIMIT_BASE_ALIGNMENT;
    return size < HUGE_PAGE ? take_from_heap(storage, size, alignment) : map_huge_pages(storage, size, alignment);
}

void storage_free(Storage *storage) {
    if (storage->mapped_size)
        deallocate_pages(storage->allocation, storage->mapped_size);
    else
        deallocate(storage->allocation);
    *storage = (Storage){0};
}
