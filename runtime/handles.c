// A map of the address space in three levels, like a page table, with one byte for each HANDLE_SPACING bytes. Tables
// are made on first need and never go, so nothing is locked.
#include "runtime/handles.h"

#include "device/allocate.h"

#include <stdatomic.h>
#include <stdint.h>

enum { BRANCHES = 1 << 13, MARKS = 1 << 16 }; // with the spacing, 48 bits of address

typedef void *_Atomic Branch;
typedef atomic_uchar Mark; // says where in its stretch a handle begins, or is zero

static Branch root[BRANCHES];

static void *follow(Branch *branch, size_t size, bool may_grow) {
    void *table = atomic_load_explicit(branch, memory_order_acquire);
    if (table || !may_grow) return table;
    void *made = allocate_pages(size);
    if (!made || atomic_compare_exchange_strong(branch, &table, made)) return made;
    deallocate_pages(made, size);
    return table;
}

static inline Mark *find_mark(const void *handle, bool may_grow) {
    uintptr_t stretch = (uintptr_t)handle / HANDLE_SPACING, leaf = stretch / MARKS;
    if (leaf / BRANCHES >= BRANCHES) return NULL;
    Branch *middle = follow(&root[leaf / BRANCHES], BRANCHES * sizeof(Branch), may_grow);
    Mark *marks = middle ? follow(&middle[leaf % BRANCHES], MARKS * sizeof(Mark), may_grow) : NULL;
    return marks ? &marks[stretch % MARKS] : NULL;
}

static unsigned char mark_of(const void *handle) { return 1 + (uintptr_t)handle % HANDLE_SPACING; }

bool handle_add(const void *handle) {
    Mark *mark = find_mark(handle, true);
    if (mark) atomic_store_explicit(mark, mark_of(handle), memory_order_relaxed);
    return mark;
}

void handle_remove(const void *handle) { atomic_store_explicit(find_mark(handle, false), 0, memory_order_relaxed); }

bool handle_exists(const void *handle) {
    Mark *mark = find_mark(handle, false);
    return mark && atomic_load_explicit(mark, memory_order_relaxed) == mark_of(handle);
}
