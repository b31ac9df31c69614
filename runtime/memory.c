// Creates and destroys memory objects.
#include "runtime/memory.h"

#include "device/allocate.h"
#include "device/copy.h"
#include "runtime/error.h"
#include "runtime/mapping.h"

static void destroy_memory(void *object) {
    cl_mem memory = object;
    forget_mappings(memory);
    for (Farewell farewell; farewell_take(&memory->farewells, &farewell);)
        ((MemoryDestructor)farewell.callback)(memory, farewell.user_data);
    deallocate(memory->levels);
    storage_free(&memory->storage);
    object_drop(memory->parent);
}

static cl_mem_flags inherit_flags(cl_mem_flags flags, cl_mem_flags parents) {
    if (!(flags & KERNEL_ACCESS_FLAGS)) flags |= parents & KERNEL_ACCESS_FLAGS;
    if (!(flags & HOST_ACCESS_FLAGS)) flags |= parents & HOST_ACCESS_FLAGS;
    return flags | (parents & HOST_POINTER_FLAGS);
}

cl_int memory_create(const MemorySource *source, cl_mem_object_type type, size_t size, cl_mem *created) {
    cl_mem memory = object_create(sizeof *memory, OBJECT_MEMORY, source->context, destroy_memory);
    if (!memory) return OUT_OF_MEMORY(source->context);
    static _Atomic uint64_t last_serial;
    memory->serial = ++last_serial;
    memory->type = type;
    memory->size = size;
    memory->flags = source->flags;
    memory->has_property_list = source->has_property_list;
    if (source->parent) {
        memory->parent = object_hold(source->parent);
        memory->flags = inherit_flags(source->flags, source->parent->flags);
        memory->bytes = source->parent->bytes + source->offset;
    } else if (source->flags & CL_MEM_USE_HOST_PTR) {
        memory->bytes = source->host_pointer;
    } else if (storage_allocate(&memory->storage, size, 1)) {
        memory->bytes = memory->storage.bytes;
    } else {
        object_drop(memory);
        return FAIL(source->context, CL_MEM_OBJECT_ALLOCATION_FAILURE, "cannot allocate %zu bytes", size);
    }
    *created = memory;
    return CL_SUCCESS;
}

cl_int buffer_create(const MemorySource *source, size_t size, cl_mem *created) {
    TRY(memory_create(source, CL_MEM_OBJECT_BUFFER, size, created));
    if (source->flags & CL_MEM_COPY_HOST_PTR)
        copy_block(NULL, block_of_range((*created)->bytes, size), block_of_range(source->host_pointer, size));
    return CL_SUCCESS;
}

cl_int memory_add_destructor(cl_mem memory, MemoryDestructor destructor, void *user_data) {
    return farewell_add(memory, &memory->farewells, (AnyCallback)destructor, user_data);
}
