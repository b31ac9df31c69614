// Adds handles to the table of live objects, and removes them. Its levels are allocated on first need, installed with a
// compare-and-swap and never freed, so no lock is needed.
#include "runtime/object/handles.h"

#include "support/allocate.h"

HandleBranch handle_root[HANDLE_BRANCHES];

void *handle_grow_branch(HandleBranch *branch, size_t size) {
    void *table = NULL, *made = allocate_pages(size);
    if (!made || atomic_compare_exchange_strong(branch, &table, made)) return made;
    deallocate_pages(made, size);
    return table;
}

bool handle_add(const void *handle) {
    HandleMark *mark = handle_find_mark(handle, true);
    if (mark) atomic_store_explicit(mark, handle_mark_of(handle), memory_order_relaxed);
    return mark;
}

void handle_remove(const void *handle) {
    atomic_store_explicit(handle_find_mark(handle, false), 0, memory_order_relaxed);
}
