// A mapping lasts from the call that enqueues the map to the call that enqueues the unmap.
#include "runtime/memory/mapping.h"

#include "runtime/memory/memory.h"
#include "runtime/object/error.h"
#include "support/allocate.h"

// All of an object's mappings at one address. Some programs map in every frame and never unmap.
typedef struct Mappings {
    RangeNode node; // first, so that it leads here
    size_t count;
} Mappings;

// With the object locked.
static Mappings *find_mappings(cl_mem memory, const void *pointer) {
    return (Mappings *)range_tree_find(memory->mappings, (uintptr_t)pointer);
}

static bool add_mapping(cl_mem memory, const void *pointer) {
    object_lock(memory);
    Mappings *mappings = find_mappings(memory, pointer);
    if (!mappings) {
        mappings = allocate(sizeof *mappings);
        if (mappings) range_tree_add(&memory->mappings, &mappings->node, (uintptr_t)pointer, 1);
    }
    if (mappings) {
        mappings->count++;
        memory->map_count++;
    }
    object_unlock(memory);
    return mappings;
}

static void delete_mappings(cl_mem memory, RangeNode *node) {
    range_tree_remove(&memory->mappings, node);
    deallocate(node);
}

static bool remove_mapping(cl_mem memory, const void *pointer) {
    object_lock(memory);
    Mappings *mappings = find_mappings(memory, pointer);
    bool is_mapped = mappings != NULL;
    memory->map_count -= is_mapped;
    if (is_mapped && !--mappings->count) delete_mappings(memory, &mappings->node);
    object_unlock(memory);
    return is_mapped;
}

cl_int enqueue_map(const Enqueue *request, cl_mem memory, const void *pointer) {
    if (!add_mapping(memory, pointer)) return OUT_OF_MEMORY(memory);
    cl_int status = enqueue_command(request, &empty_command, NULL, 0, memory, NULL);
    if (status != CL_SUCCESS) remove_mapping(memory, pointer);
    return status;
}

cl_int enqueue_unmap(const Enqueue *request, cl_mem memory, const void *pointer) {
    Command *command;
    TRY(command_create(request, &empty_command, 0, 1, &command));
    if (!remove_mapping(memory, pointer)) {
        command_discard(command);
        return FAIL(memory, CL_INVALID_VALUE, "the object has no mapping at %p", pointer);
    }
    command_hold(command, memory);
    return command_submit(command);
}

cl_uint count_mappings(cl_mem memory) {
    object_lock(memory);
    cl_uint count = memory->map_count;
    object_unlock(memory);
    return count;
}

void forget_mappings(cl_mem memory) {
    while (memory->mappings) delete_mappings(memory, memory->mappings);
}
