// A treap: a search tree by address that is also a heap by a hash of the address, and therefore balanced.
#include "runtime/allocation.h"

#include "runtime/hash.h"
#include "runtime/object.h"

static Listing *root; // under the lock of its own address

static Listing **branch_towards(Listing *node, uintptr_t address) {
    return address < node->allocation.range.start ? &node->below : &node->above;
}

// The link to the listing around the address, or to NULL.
static Listing **find_link(uintptr_t address) {
    Listing **link = &root;
    while (*link && address - (*link)->allocation.range.start >= (*link)->allocation.range.size)
        link = branch_towards(*link, address);
    return link;
}

static void split(Listing *tree, uintptr_t address, Listing **below, Listing **above) {
    while (tree) {
        Listing ***side = tree->allocation.range.start < address ? &below : &above;
        **side = tree;
        *side = branch_towards(tree, address);
        tree = **side;
    }
    *below = *above = NULL;
}

static void join(Listing **link, Listing *below, Listing *above) {
    while (below && above) {
        Listing **higher = below->priority > above->priority ? &below : &above;
        *link = *higher;
        link = higher == &below ? &below->above : &above->below;
        *higher = *link;
    }
    *link = below ? below : above;
}

void allocation_list(Listing *listing) {
    uintptr_t start = listing->allocation.range.start;
    listing->priority = hash_of(&start, sizeof start).low;
    object_lock(&root);
    Listing **link = &root;
    while (*link && (*link)->priority > listing->priority) link = branch_towards(*link, start);
    split(*link, start, &listing->below, &listing->above);
    *link = listing;
    object_unlock(&root);
}

Listing *allocation_unlist(AllocationKind kind, const void *start) {
    object_lock(&root);
    Listing **link = find_link((uintptr_t)start), *found = *link;
    bool matches = found && found->allocation.kind == kind && found->allocation.range.start == (uintptr_t)start;
    if (matches) join(link, found->below, found->above);
    object_unlock(&root);
    return matches ? found : NULL;
}

Allocation allocation_around(uintptr_t address) {
    object_lock(&root);
    const Listing *found = *find_link(address);
    Allocation allocation = found ? found->allocation : (Allocation){0};
    object_unlock(&root);
    return allocation;
}

size_t allocation_bytes_from(const void *pointer) {
    AddressRange range = allocation_around((uintptr_t)pointer).range;
    return range.size ? range.size - ((uintptr_t)pointer - range.start) : 0;
}
