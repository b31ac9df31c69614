// Keeps the process's SVM, unified and device-address allocations in one tree, to find the one that contains an
// address.
#include "runtime/memory/allocation.h"

#include "runtime/object/object.h"

static RangeNode *allocations; // guarded by object_lock(&allocations)

static AllocationEntry *find_containing(uintptr_t address) {
    return (AllocationEntry *)range_tree_find(allocations, address);
}

void allocation_register(AllocationEntry *entry) {
    object_lock(&allocations);
    range_tree_add(&allocations, &entry->node, entry->allocation.range.start, entry->allocation.range.size);
    object_unlock(&allocations);
}

AllocationEntry *allocation_unregister(AllocationKind kind, const void *start) {
    object_lock(&allocations);
    AllocationEntry *found = find_containing((uintptr_t)start);
    bool matches = found && found->allocation.kind == kind && found->allocation.range.start == (uintptr_t)start;
    if (matches) range_tree_remove(&allocations, &found->node);
    object_unlock(&allocations);
    return matches ? found : NULL;
}

Allocation allocation_containing(uintptr_t address) {
    object_lock(&allocations);
    const AllocationEntry *found = find_containing(address);
    Allocation allocation = found ? found->allocation : (Allocation){0};
    object_unlock(&allocations);
    return allocation;
}

size_t allocation_bytes_from(const void *pointer) {
    AddressRange range = allocation_containing((uintptr_t)pointer).range;
    return range.size ? range.size - ((uintptr_t)pointer - range.start) : 0;
}
