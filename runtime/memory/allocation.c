// The process's one list of allocations.
#include "runtime/memory/allocation.h"

#include "runtime/object/object.h"

static RangeNode *listings; // under the lock of its own address

static Listing *find_around(uintptr_t address) { return (Listing *)range_tree_find(listings, address); }

void allocation_list(Listing *listing) {
    object_lock(&listings);
    range_tree_add(&listings, &listing->node, listing->allocation.range.start, listing->allocation.range.size);
    object_unlock(&listings);
}

Listing *allocation_unlist(AllocationKind kind, const void *start) {
    object_lock(&listings);
    Listing *found = find_around((uintptr_t)start);
    bool matches = found && found->allocation.kind == kind && found->allocation.range.start == (uintptr_t)start;
    if (matches) range_tree_remove(&listings, &found->node);
    object_unlock(&listings);
    return matches ? found : NULL;
}

Allocation allocation_around(uintptr_t address) {
    object_lock(&listings);
    const Listing *found = find_around(address);
    Allocation allocation = found ? found->allocation : (Allocation){0};
    object_unlock(&listings);
    return allocation;
}

size_t allocation_bytes_from(const void *pointer) {
    AddressRange range = allocation_around((uintptr_t)pointer).range;
    return range.size ? range.size - ((uintptr_t)pointer - range.start) : 0;
}
