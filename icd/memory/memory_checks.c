// Checks the flags, ranges, rectangles and fill patterns that the memory entry points are given. Sizes saturate instead
// of wrapping, so no overflow can pass a range check.
#include "icd/memory/memory_checks.h"

#include "device/machine/limits.h"

#include <string.h>

enum { MAP_WRITING_FLAGS = CL_MAP_WRITE | CL_MAP_WRITE_INVALIDATE_REGION };

cl_int check_memory(cl_mem memory, MemoryKind kind) {
    REQUIRE_HANDLE(memory, OBJECT_MEMORY);
    REQUIRE(kind == MEMORY_ANY || !memory_is_pipe(memory), memory, CL_INVALID_MEM_OBJECT,
            "only kernels can use a pipe");
    REQUIRE(kind != MEMORY_BUFFER || memory_is_buffer(memory), memory, CL_INVALID_MEM_OBJECT,
            "an image was given where a buffer is needed");
    REQUIRE(kind != MEMORY_IMAGE || !memory_is_buffer(memory), memory, CL_INVALID_MEM_OBJECT,
            "a buffer was given where an image is needed");
    return CL_SUCCESS;
}

cl_int check_operand(cl_command_queue queue, cl_mem memory, MemoryKind kind) {
    REQUIRE_HANDLE(queue, OBJECT_QUEUE);
    TRY(check_memory(memory, kind));
    REQUIRE(memory->object.context == queue->object.context, queue, CL_INVALID_CONTEXT,
            "the memory object and the queue belong to different contexts");
    return CL_SUCCESS;
}

cl_int check_memory_flags(cl_context context, cl_mem_flags flags, cl_mem_flags allowed) {
    REQUIRE(!(flags & ~allowed), context, CL_INVALID_VALUE, "the flags %#lx are not allowed here", flags & ~allowed);
    REQUIRE(has_at_most_one_bit(flags & KERNEL_ACCESS_FLAGS), context, CL_INVALID_VALUE,
            "CL_MEM_READ_WRITE, CL_MEM_READ_ONLY and CL_MEM_WRITE_ONLY exclude each other");
    REQUIRE(has_at_most_one_bit(flags & HOST_ACCESS_FLAGS), context, CL_INVALID_VALUE,
            "the CL_MEM_HOST_* flags exclude each other");
    REQUIRE(!(flags & CL_MEM_USE_HOST_PTR) || has_at_most_one_bit(flags & HOST_POINTER_FLAGS), context,
            CL_INVALID_VALUE, "CL_MEM_USE_HOST_PTR excludes CL_MEM_ALLOC_HOST_PTR and CL_MEM_COPY_HOST_PTR");
    return CL_SUCCESS;
}

// Whether `flags` grant an access, among `choices`, that the parent's restriction forbids.
static bool exceeds(cl_mem_flags flags, cl_mem_flags restriction, cl_mem_flags choices) {
    return restriction && (flags & choices & ~restriction);
}

static cl_int check_view_flags(cl_mem parent, cl_mem_flags flags) {
    REQUIRE(!(flags & HOST_POINTER_FLAGS), parent, CL_INVALID_VALUE,
            "an object made from another inherits the CL_MEM_*_HOST_PTR flags and cannot be given them");
    REQUIRE(!exceeds(flags, parent->flags & (CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY), KERNEL_ACCESS_FLAGS), parent,
            CL_INVALID_VALUE, "the flags give kernels an access that the parent object denies");
    REQUIRE(!exceeds(flags, parent->flags & HOST_ACCESS_FLAGS, CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_WRITE_ONLY), parent,
            CL_INVALID_VALUE, "the flags give the host an access that the parent object denies");
    return CL_SUCCESS;
}

static cl_int check_immutable(const MemorySource *source) {
    bool inherits = source->parent && source->parent->flags & CL_MEM_IMMUTABLE_EXT;
    if (!inherits && !(source->flags & CL_MEM_IMMUTABLE_EXT)) return CL_SUCCESS;
    REQUIRE(!(source->flags & (CL_MEM_READ_WRITE | CL_MEM_WRITE_ONLY | CL_MEM_HOST_WRITE_ONLY)), source->context,
            CL_INVALID_VALUE, "the flags allow writes to an immutable object");
    REQUIRE(source->parent || source->flags & (CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR), source->context,
            CL_INVALID_VALUE, "an immutable object needs contents: CL_MEM_USE_HOST_PTR or CL_MEM_COPY_HOST_PTR");
    return CL_SUCCESS;
}

cl_int check_source(const MemorySource *source) {
    TRY(check_memory_flags(source->context, source->flags, MEMORY_OBJECT_FLAGS | CL_MEM_KERNEL_READ_AND_WRITE));
    SHOULD(!(source->flags & CL_MEM_KERNEL_READ_AND_WRITE), FAULT_UNPORTABLE,
           "CL_MEM_KERNEL_READ_AND_WRITE is only for clGetSupportedImageFormats");
    TRY(check_immutable(source));
    if (source->parent) TRY(check_view_flags(source->parent, source->flags));
    bool needs_pointer = source->flags & (CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR);
    REQUIRE(!needs_pointer || source->host_pointer, source->context, CL_INVALID_HOST_PTR,
            "CL_MEM_USE_HOST_PTR and CL_MEM_COPY_HOST_PTR need a host pointer");
    REQUIRE(needs_pointer || !source->host_pointer, source->context, CL_INVALID_HOST_PTR,
            "a host pointer needs CL_MEM_USE_HOST_PTR or CL_MEM_COPY_HOST_PTR");
    return CL_SUCCESS;
}

cl_int check_allocation_size(cl_context context, size_t size) {
    size_t largest = device_limits()->allocation_size;
    REQUIRE(size && size <= largest, context, CL_INVALID_BUFFER_SIZE,
            "the size %zu is not between 1 and CL_DEVICE_MAX_MEM_ALLOC_SIZE (%zu)", size, largest);
    return CL_SUCCESS;
}

static cl_int check_host_may_read(cl_mem memory) {
    REQUIRE(!(memory->flags & (CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_NO_ACCESS)), memory, CL_INVALID_OPERATION,
            "the object's CL_MEM_HOST_* flag forbids the host to read it");
    return CL_SUCCESS;
}

static cl_int check_host_may_write(cl_mem memory) {
    REQUIRE(!(memory->flags & (CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_NO_ACCESS)), memory, CL_INVALID_OPERATION,
            "the object's CL_MEM_HOST_* flag forbids the host to write it");
    return memory_check_mutable(memory);
}

cl_int check_map_flags(cl_command_queue queue, cl_map_flags flags) {
    REQUIRE(flags == CL_MAP_WRITE_INVALIDATE_REGION || !(flags & ~(cl_map_flags)(CL_MAP_READ | CL_MAP_WRITE)), queue,
            CL_INVALID_VALUE, "%#lx is no valid combination of map flags", flags);
    return CL_SUCCESS;
}

cl_int check_migration_flags(cl_command_queue queue, cl_mem_migration_flags flags) {
    cl_mem_migration_flags known = CL_MIGRATE_MEM_OBJECT_HOST | CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED;
    REQUIRE(!(flags & ~known), queue, CL_INVALID_VALUE, "the migration flags %#lx are unknown", flags & ~known);
    return CL_SUCCESS;
}

cl_int locate_range(cl_mem buffer, size_t offset, size_t size, MemorySpan *span) {
    REQUIRE(range_fits(offset, size, buffer->size), buffer, CL_INVALID_VALUE,
            "%zu bytes at offset %zu do not fit in a buffer of %zu bytes", size, offset, buffer->size);
    *span = (MemorySpan){buffer, block_of_range(buffer->bytes + offset, size)};
    return CL_SUCCESS;
}

cl_int locate_host_range(cl_command_queue queue, const void *pointer, size_t size, MemorySpan *span) {
    REQUIRE(pointer, queue, CL_INVALID_VALUE, "the pointer is NULL");
    REQUIRE(size <= room_after(pointer), queue, CL_INVALID_VALUE, "%zu bytes at %p pass the end of the address space",
            size, pointer);
    *span = (MemorySpan){NULL, block_of_range(pointer, size)};
    return CL_SUCCESS;
}

void check_shared_context(cl_context context, const void *pointer) {
    Allocation allocation = allocation_containing((uintptr_t)pointer);
    SHOULD(allocation.kind != ALLOCATION_SVM || allocation.context == context, FAULT_INVALID_CALL,
           "%p is SVM of another context", pointer);
}

cl_int locate_shared(cl_command_queue queue, const void *pointer, size_t size, MemorySpan *span) {
    TRY(locate_host_range(queue, pointer, size, span));
    if (queue->is_checked) check_shared_context(queue->object.context, pointer);
    size_t room = allocation_bytes_from(pointer);
    REQUIRE(!room || size <= room, queue, CL_INVALID_VALUE, "%zu bytes at %p exceed the %zu left in that allocation",
            size, pointer, room);
    return CL_SUCCESS;
}

static size_t offset_of(size_t x, size_t y, size_t z, size_t row_pitch, size_t slice_pitch) {
    return saturating_sum(x, saturating_sum(saturating_product(y, row_pitch), saturating_product(z, slice_pitch)));
}

cl_int locate_rectangle(cl_command_queue queue, const void *base, size_t size, const size_t *origin,
                        const size_t *region, size_t row_pitch, size_t slice_pitch, Block *block) {
    REQUIRE(base, queue, CL_INVALID_VALUE, "the pointer is NULL");
    REQUIRE(origin && region, queue, CL_INVALID_VALUE, "an origin or the region is NULL");
    REQUIRE(region[0] && region[1] && region[2], queue, CL_INVALID_VALUE, "the region is empty");
    if (!row_pitch) row_pitch = region[0];
    REQUIRE(row_pitch >= region[0], queue, CL_INVALID_VALUE, "the row pitch %zu is less than a row of %zu bytes",
            row_pitch, region[0]);
    size_t slice_size = saturating_product(row_pitch, region[1]);
    if (!slice_pitch) slice_pitch = slice_size;
    REQUIRE(slice_pitch >= slice_size, queue, CL_INVALID_VALUE, "the slice pitch %zu is less than a slice of %zu bytes",
            slice_pitch, slice_size);
    size_t offset = offset_of(origin[0], origin[1], origin[2], row_pitch, slice_pitch);
    size_t span = offset_of(region[0], region[1] - 1, region[2] - 1, row_pitch, slice_pitch);
    REQUIRE(range_fits(offset, span, size), queue, CL_INVALID_VALUE,
            "the rectangle spans %zu bytes from offset %zu, but only %zu bytes exist", span, offset, size);
    *block = (Block){(unsigned char *)base + offset, region[0], region[1], region[2], row_pitch, slice_pitch};
    return CL_SUCCESS;
}

cl_int read_pattern(cl_command_queue queue, const void *bytes, size_t size, MemorySpan to, Pattern *pattern) {
    REQUIRE(bytes, queue, CL_INVALID_VALUE, "the pattern is NULL");
    REQUIRE(size && size <= LARGEST_PATTERN && has_at_most_one_bit(size), queue, CL_INVALID_VALUE,
            "the pattern's size %zu is no power of two up to %d", size, LARGEST_PATTERN);
    uintptr_t offset = (uintptr_t)to.block.start - (to.memory ? (uintptr_t)to.memory->bytes : 0);
    REQUIRE(offset % size == 0 && to.block.width % size == 0, queue, CL_INVALID_VALUE,
            "the start and size of a fill must be multiples of the pattern's size %zu", size);
    *pattern = (Pattern){.size = size};
    memcpy(pattern->bytes, bytes, size);
    return CL_SUCCESS;
}

cl_int checked_copy(const Enqueue *request, MemorySpan to, MemorySpan from) {
    REQUIRE(!blocks_overlap(&to.block, &from.block), request->queue, CL_MEM_COPY_OVERLAP,
            "the source and the destination overlap");
    return enqueue_copy(request, to, from);
}

cl_int checked_shared_copy(const Enqueue *request, void *target, const void *source, size_t size) {
    MemorySpan to, from;
    REQUIRE_HANDLE(request->queue, OBJECT_QUEUE);
    TRY(locate_shared(request->queue, target, size, &to));
    TRY(locate_shared(request->queue, source, size, &from));
    return checked_copy(request, to, from);
}

cl_int checked_shared_fill(const Enqueue *request, void *target, const void *pattern, size_t pattern_size,
                           size_t size) {
    MemorySpan to;
    Pattern copy;
    REQUIRE_HANDLE(request->queue, OBJECT_QUEUE);
    TRY(locate_shared(request->queue, target, size, &to));
    TRY(read_pattern(request->queue, pattern, pattern_size, to, &copy));
    return enqueue_fill(request, to, &copy);
}

cl_int checked_read(const Enqueue *request, MemorySpan host, MemorySpan object) {
    TRY(check_host_may_read(object.memory));
    return enqueue_copy(request, host, object);
}

cl_int checked_write(const Enqueue *request, MemorySpan host, MemorySpan object) {
    TRY(check_host_may_write(object.memory));
    return enqueue_copy(request, object, host);
}

cl_int check_map(cl_command_queue queue, cl_mem memory, cl_map_flags flags) {
    TRY(check_map_flags(queue, flags));
    if (flags & CL_MAP_READ) TRY(check_host_may_read(memory));
    return flags & MAP_WRITING_FLAGS ? check_host_may_write(memory) : CL_SUCCESS;
}
