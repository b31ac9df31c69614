// The entry points that create buffers and sub-buffers.
#include "device/machine/limits.h"
#include "icd/common/availability.h"
#include "icd/common/properties.h"
#include "icd/memory/memory_checks.h"

static cl_int create_buffer(cl_context context, const cl_mem_properties *properties, cl_mem_flags flags, size_t size,
                            void *host_pointer, cl_mem *buffer) {
    TRY(context_check_usable(context));
    MemorySource source = {context, flags, .host_pointer = host_pointer};
    Property has_address = {CL_MEM_DEVICE_PRIVATE_ADDRESS_EXT, .allowed_bits = CL_TRUE};
    TRY(read_properties(context, CL_INVALID_PROPERTY, properties, &has_address, 1, &source.properties));
    source.has_device_address = has_address.value;
    TRY(check_source(&source));
    TRY(check_allocation_size(context, size));
    size_t shared_size = host_pointer ? allocation_bytes_from(host_pointer) : 0;
    REQUIRE(!shared_size || size <= shared_size, context, CL_INVALID_BUFFER_SIZE,
            "the size %zu exceeds the %zu bytes of the allocation at the host pointer", size, shared_size);
    return buffer_create(&source, size, buffer);
}

cl_mem clCreateBuffer(cl_context context, cl_mem_flags flags, size_t size, void *host_ptr, cl_int *errcode_ret) {
    ENTER();
    cl_mem buffer = NULL;
    set_error(errcode_ret, create_buffer(context, NULL, flags, size, host_ptr, &buffer));
    return buffer;
}

cl_mem clCreateBufferWithProperties(cl_context context, const cl_mem_properties *properties, cl_mem_flags flags,
                                    size_t size, void *host_ptr, cl_int *errcode_ret) {
    ENTER();
    if (is_refused(check_version(context, OBJECT_CONTEXT, 300), errcode_ret)) return NULL;
    cl_mem buffer = NULL;
    set_error(errcode_ret, create_buffer(context, properties, flags, size, host_ptr, &buffer));
    return buffer;
}

static cl_int create_sub_buffer(cl_mem parent, cl_mem_flags flags, cl_buffer_create_type type,
                                const cl_buffer_region *region, cl_mem *buffer) {
    TRY(check_memory(parent, MEMORY_BUFFER));
    TRY(context_check_usable(parent->object.context));
    REQUIRE(!parent->parent, parent, CL_INVALID_MEM_OBJECT, "a sub-buffer cannot be made from a sub-buffer");
    REQUIRE(type == CL_BUFFER_CREATE_TYPE_REGION, parent, CL_INVALID_VALUE, "%#x is no way to create a buffer", type);
    REQUIRE(region, parent, CL_INVALID_VALUE, "the region is NULL");
    MemorySource source = {parent->object.context, flags, .parent = parent, .offset = region->origin};
    TRY(check_source(&source));
    TRY(locate_range(parent, region->origin, region->size, &(MemorySpan){0}));
    REQUIRE(region->size, parent, CL_INVALID_BUFFER_SIZE, "the region is empty");
    unsigned alignment = device_profile()->base_alignment;
    REQUIRE(region->origin % alignment == 0, parent, CL_MISALIGNED_SUB_BUFFER_OFFSET,
            "the origin %zu is no multiple of %u bytes", region->origin, alignment);
    return buffer_create(&source, region->size, buffer);
}

cl_mem clCreateSubBuffer(cl_mem buffer, cl_mem_flags flags, cl_buffer_create_type create_type, const void *create_info,
                         cl_int *errcode_ret) {
    ENTER();
    cl_mem sub_buffer = NULL;
    set_error(errcode_ret, create_sub_buffer(buffer, flags, create_type, create_info, &sub_buffer));
    return sub_buffer;
}
