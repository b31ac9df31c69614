// A mapping lasts from the call that enqueues the map to the call that enqueues the unmap.
#include "runtime/mapping.h"

#include "device/allocate.h"
#include "runtime/error.h"
#include "runtime/memory.h"

typedef struct Mapping {
    RangeNode node; // first, so that it leads here
    cl_mem memory;
    Block region;
} Mapping;

static cl_mem root_of(cl_mem memory) {
    while (memory->parent) memory = memory->parent;
    return memory;
}

static RangeNode **tree_of(cl_mem memory, bool writes) {
    return writes ? &root_of(memory)->write_mappings : &memory->read_mappings;
}

static bool overlaps(const RangeNode *node, const void *region) {
    return blocks_overlap(region, &((const Mapping *)node)->region);
}

static cl_int add_mapping(cl_mem memory, Block region, bool writes) {
    Mapping *mapping = allocate(sizeof *mapping);
    if (!mapping) return OUT_OF_MEMORY(memory);
    *mapping = (Mapping){.memory = memory, .region = region};
    uintptr_t start = (uintptr_t)region.start;
    size_t span = (uintptr_t)block_row(&region, region.rows * region.slices - 1) + region.width - start;
    RangeNode **tree = tree_of(memory, writes);
    object_lock(root_of(memory));
    bool refused = writes && range_tree_find(*tree, start, start + span - 1, overlaps, &region);
    if (!refused) range_tree_add(tree, &mapping->node, start, span);
    memory->map_count += !refused;
    object_unlock(root_of(memory));
    if (!refused) return CL_SUCCESS;
    deallocate(mapping);
    return FAIL(memory, CL_INVALID_OPERATION, "the region overlaps one that is already mapped for writing");
}

static bool is_meant(const RangeNode *node, const void *data) {
    const Mapping *mapping = (const Mapping *)node, *meant = data;
    return mapping->memory == meant->memory && (!meant->region.start || mapping->region.start == meant->region.start);
}

// Removes one of the object's mappings at `pointer`, or at any address if that is NULL.
static bool remove_mapping(cl_mem memory, const void *pointer, bool writes) {
    const Mapping meant = {.memory = memory, .region = block_of_range(pointer, 1)};
    uintptr_t first = (uintptr_t)pointer, last = pointer ? first : UINTPTR_MAX;
    RangeNode **tree = tree_of(memory, writes);
    object_lock(root_of(memory));
    RangeNode *found = memory->map_count ? range_tree_find(*tree, first, last, is_meant, &meant) : NULL;
    if (found) range_tree_remove(tree, found);
    memory->map_count -= found != NULL;
    object_unlock(root_of(memory));
    deallocate(found);
    return found;
}

// Where mappings share an address the application cannot say which it means, so the writer goes first: it alone could
// cause a refusal.
static bool remove_either_mapping(cl_mem memory, const void *pointer) {
    return remove_mapping(memory, pointer, true) || remove_mapping(memory, pointer, false);
}

cl_int enqueue_map(const Enqueue *request, cl_mem memory, Block region, bool writes) {
    TRY(add_mapping(memory, region, writes));
    cl_int status = enqueue_command(request, &empty_command, NULL, 0, memory, NULL);
    if (status != CL_SUCCESS) remove_mapping(memory, region.start, writes);
    return status;
}

cl_int enqueue_unmap(const Enqueue *request, cl_mem memory, const void *pointer) {
    Command *command;
    TRY(command_create(request, &empty_command, 0, 1, &command));
    if (!pointer || !remove_either_mapping(memory, pointer)) {
        command_discard(command);
        return FAIL(memory, CL_INVALID_VALUE, "the object has no mapping at %p", pointer);
    }
    command_hold(command, memory);
    return command_submit(command);
}

cl_uint count_mappings(cl_mem memory) {
    object_lock(root_of(memory));
    cl_uint count = memory->map_count;
    object_unlock(root_of(memory));
    return count;
}

void forget_mappings(cl_mem memory) {
    while (count_mappings(memory)) remove_either_mapping(memory, NULL);
}
