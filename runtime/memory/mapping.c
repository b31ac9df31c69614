// Counts a memory object's mappings by address. Mappings at one address share a node, because some programs map a
// buffer in every frame and never unmap it.
#include "runtime/memory/mapping.h"

#include "support/allocate.h"

typedef struct MappedAddress {
    RangeNode node; // comes first, so that a pointer to it points to the whole
    size_t count;
} MappedAddress;

static MappedAddress *find_address(const Mappings *mappings, const void *pointer) {
    return (MappedAddress *)range_tree_find(mappings->addresses, (uintptr_t)pointer);
}

static void delete_address(Mappings *mappings, RangeNode *node) {
    range_tree_remove(&mappings->addresses, node);
    deallocate(node);
}

bool mappings_add(Mappings *mappings, const void *pointer) {
    MappedAddress *address = find_address(mappings, pointer);
    if (!address) {
        address = allocate(sizeof *address);
        if (!address) return false;
        range_tree_add(&mappings->addresses, &address->node, (uintptr_t)pointer, 1);
    }
    address->count++;
    mappings->count++;
    return true;
}

bool mappings_remove(Mappings *mappings, const void *pointer) {
    MappedAddress *address = find_address(mappings, pointer);
    if (!address) return false;
    mappings->count--;
    if (!--address->count) delete_address(mappings, &address->node);
    return true;
}

void mappings_free(Mappings *mappings) {
    while (mappings->addresses) delete_address(mappings, mappings->addresses);
}
