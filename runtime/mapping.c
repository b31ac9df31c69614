// A mapping lasts from the call that enqueues the map to the call that enqueues the unmap.
#include "runtime/mapping.h"

#include "device/allocate.h"
#include "runtime/error.h"
#include "runtime/memory.h"

typedef struct Mapping {
    struct Mapping *next;
    cl_mem memory;
    Block region;
    bool writes;
} Mapping;

static cl_mem root_of(cl_mem memory) {
    while (memory->parent) memory = memory->parent;
    return memory;
}

static bool conflicts(const Mapping *mapping, const Mapping *others) {
    for (const Mapping *other = others; mapping->writes && other; other = other->next)
        if (other->writes && blocks_overlap(&mapping->region, &other->region)) return true;
    return false;
}

static cl_int add_mapping(cl_mem memory, Block region, bool writes) {
    Mapping *mapping = allocate(sizeof *mapping);
    if (!mapping) return OUT_OF_MEMORY(memory);
    cl_mem root = root_of(memory);
    object_lock(root);
    *mapping = (Mapping){root->mappings, memory, region, writes};
    bool refused = conflicts(mapping, root->mappings);
    if (!refused) root->mappings = mapping;
    object_unlock(root);
    if (!refused) return CL_SUCCESS;
    deallocate(mapping);
    return FAIL(memory, CL_INVALID_OPERATION, "the region overlaps one that is already mapped for writing");
}

// Removes one of the object's mappings at `pointer`, or at any address if that is NULL. Where mappings share an
// address the application cannot say which it means, so the writer goes first: it alone could cause a refusal.
static bool remove_mapping(cl_mem memory, const void *pointer) {
    cl_mem root = root_of(memory);
    Mapping **found = NULL;
    object_lock(root);
    for (Mapping **link = &root->mappings; *link && !(found && (*found)->writes); link = &(*link)->next)
        if ((*link)->memory == memory && (!pointer || (*link)->region.start == pointer)) found = link;
    Mapping *mapping = found ? *found : NULL;
    if (mapping) *found = mapping->next;
    object_unlock(root);
    deallocate(mapping);
    return found;
}

cl_int enqueue_map(const Enqueue *request, cl_mem memory, Block region, bool writes) {
    TRY(add_mapping(memory, region, writes));
    cl_int status = enqueue_command(request, &empty_command, NULL, 0, memory, NULL);
    if (status != CL_SUCCESS) remove_mapping(memory, region.start);
    return status;
}

cl_int enqueue_unmap(const Enqueue *request, cl_mem memory, const void *pointer) {
    Command *command;
    TRY(command_create(request, &empty_command, 0, 1, &command));
    if (!pointer || !remove_mapping(memory, pointer)) {
        command_discard(command);
        return FAIL(memory, CL_INVALID_VALUE, "the object has no mapping at %p", pointer);
    }
    command_hold(command, memory);
    return command_submit(command);
}

cl_uint count_mappings(cl_mem memory) {
    cl_mem root = root_of(memory);
    cl_uint count = 0;
    object_lock(root);
    for (const Mapping *mapping = root->mappings; mapping; mapping = mapping->next) count += mapping->memory == memory;
    object_unlock(root);
    return count;
}

void forget_mappings(cl_mem memory) {
    while (remove_mapping(memory, NULL)) {
    }
}
