// A slab allocator for small buffers. A slab is one mapping with 64 blocks of one size: gap, block, gap, block, ...,
// gap. Its bookkeeping lies elsewhere, so an overrun cannot damage that, and a block that was never used is known to be
// zero without touching it.
#include "device/memory/slabs.h"

#include "support/allocate.h"
#include "support/fork_order.h"

#include <pthread.h>
#include <stdint.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/queue.h>
#include <valgrind/memcheck.h>

enum {
    BLOCKS = 64,
    SIZE_CLASSES = 6,          // the blocks of class n have 2^n units
    MAX_IDLE_BYTES = 16 << 20, // of empty slabs, kept to save page faults; one of each class always stays
};
#define ALL_BLOCKS UINT64_MAX

_Static_assert(SLAB_UNIT << (SIZE_CLASSES - 1) == SLAB_LARGEST_BLOCK, "the last class has the largest blocks");

struct Slab {
    LIST_ENTRY(Slab) link;
    unsigned char *pages;
    unsigned size_class;
    uint64_t free, used_before; // a bit for each block
};

// The lock guards these and every slab's fields. A slab is listed while it has a free block.
static pthread_mutex_t lock = PTHREAD_ADAPTIVE_MUTEX_INITIALIZER_NP;
static LIST_HEAD(, Slab) slabs_with_room[SIZE_CLASSES];
static size_t idle_bytes;

static void take_lock(void) { pthread_mutex_lock(&lock); }
static void release_lock(void) { pthread_mutex_unlock(&lock); }

__attribute__((constructor(FORK_LOCKS_SLABS))) static void prepare_for_fork(void) {
    pthread_atfork(take_lock, release_lock, release_lock);
}

static size_t block_size(unsigned size_class) { return (size_t)SLAB_UNIT << size_class; }
static size_t block_stride(unsigned size_class) { return block_size(size_class) + SLAB_GAP; }
static size_t mapping_size(unsigned size_class) { return SLAB_GAP + BLOCKS * block_stride(size_class); }
static size_t capacity(unsigned size_class) { return BLOCKS * block_size(size_class); }

static void add_slab(unsigned size_class) {
    Slab *slab = allocate(sizeof *slab);
    unsigned char *pages = slab ? allocate_pages(mapping_size(size_class)) : NULL;
    if (!pages) {
        deallocate(slab);
        return;
    }
    madvise(pages, mapping_size(size_class), MADV_NOHUGEPAGE); // a huge page would make the gaps resident
    VALGRIND_MAKE_MEM_NOACCESS(pages, mapping_size(size_class));
    *slab = (Slab){.pages = pages, .size_class = size_class, .free = ALL_BLOCKS};
    LIST_INSERT_HEAD(&slabs_with_room[size_class], slab, link);
    idle_bytes += capacity(size_class);
}

static unsigned char *take_block(Slab *slab, bool *was_used) {
    if (slab->free == ALL_BLOCKS) idle_bytes -= capacity(slab->size_class);
    int index = __builtin_ctzll(slab->free);
    uint64_t bit = UINT64_C(1) << index;
    *was_used = slab->used_before & bit;
    slab->used_before |= bit;
    slab->free &= ~bit;
    if (!slab->free) LIST_REMOVE(slab, link);
    return slab->pages + SLAB_GAP + index * block_stride(slab->size_class);
}

unsigned char *slab_allocate(size_t size, Slab **slab) {
    unsigned size_class = 0;
    while (block_size(size_class) < size) size_class++;
    bool was_used = false;
    take_lock();
    if (LIST_EMPTY(&slabs_with_room[size_class])) add_slab(size_class);
    *slab = LIST_FIRST(&slabs_with_room[size_class]);
    unsigned char *block = *slab ? take_block(*slab, &was_used) : NULL;
    release_lock();
    if (block) VALGRIND_MAKE_MEM_DEFINED(block, size);
    if (was_used) memset(block, 0, size);
    return block;
}

void slab_free(Slab *slab, const unsigned char *block) {
    unsigned size_class = slab->size_class;
    size_t index = (size_t)(block - slab->pages) / block_stride(size_class);
    take_lock();
    if (!slab->free) LIST_INSERT_HEAD(&slabs_with_room[size_class], slab, link);
    slab->free |= UINT64_C(1) << index;
    bool is_empty = slab->free == ALL_BLOCKS;
    bool is_last = LIST_FIRST(&slabs_with_room[size_class]) == slab && !LIST_NEXT(slab, link);
    bool is_surplus = is_empty && !is_last && idle_bytes + capacity(size_class) > MAX_IDLE_BYTES;
    if (is_surplus)
        LIST_REMOVE(slab, link);
    else if (is_empty)
        idle_bytes += capacity(size_class);
    release_lock();
    if (!is_surplus) return;
    deallocate_pages(slab->pages, mapping_size(size_class));
    deallocate(slab);
}
