// Works out the bounds of everything that a checked launch may touch. Variables and arguments come from the compiler's
// table and from the launch. A pointer of unknown provenance is looked up by its address: among those objects, then
// among the runtime's allocations, and last in the host program's mapped memory.
#include "device/check/objects.h"

#include <sys/mman.h>
#include <unistd.h>

static Object describe_argument(const Checker *checker, const CheckedArgument *argument) {
    Object object = {argument->range, "argument", NULL, SPACE_GLOBAL, true, argument->is_read_only, true};
    switch (argument->kind) {
    case CHECKED_BUFFER: break;
    case CHECKED_LOCAL:
        object.role = "local argument";
        object.space = SPACE_LOCAL;
        object.range.start += (uintptr_t)checker->group->worker.local_memory;
        break;
    case CHECKED_POINTER:
        if (!argument->range.start) break;
        CheckedAllocation allocation = checker->launch->find_allocation(argument->range.start);
        object.role = allocation.is_buffer ? "the buffer of argument" : "the shared allocation of argument";
        object.range = allocation.range;
        object.is_known = allocation.range.size != 0;
        object.is_read_only |= allocation.is_read_only;
        break;
    default: object.is_known = false;
    }
    return object;
}

static Object describe_object(const Checker *checker, uint64_t number) {
    const WeftObject *listed = &checker->tables->objects[number];
    AddressRange range = {listed->position, listed->size};
    switch (listed->kind) {
    case WEFT_OBJECT_PRIVATE: return (Object){range, "private variable", .space = SPACE_PRIVATE, .is_known = true};
    case WEFT_OBJECT_LOCAL:
        range.start += (uintptr_t)checker->group->worker.local_memory;
        return (Object){range, "local variable", .space = SPACE_LOCAL, .is_known = true, .needs_history = true};
    case WEFT_OBJECT_PROGRAM_SCOPE:
        range.start += (uintptr_t)checker->grid->variables;
        return (Object){range, "program variable", .space = SPACE_GLOBAL, .is_known = true, .needs_history = true};
    case WEFT_OBJECT_CONSTANT:
        return (Object){range, "constant", .space = SPACE_GLOBAL, .is_known = true, .is_read_only = true};
    default: return describe_argument(checker, &checker->launch->arguments[number - WEFT_FIRST_ARGUMENT]);
    }
}

static bool may_be_written(const Checker *checker, AddressRange range) {
    for (uint64_t i = WEFT_FIRST_ARGUMENT; i < checker->tables->object_count; i++)
        if (checker->tables->objects[i].kind == WEFT_OBJECT_ARGUMENT &&
            ranges_overlap(checker->objects[i].range, range))
            return true;
    return false;
}

void locate_objects(Checker *checker) {
    const WeftCheckTables *tables = checker->tables;
    for (uint64_t i = WEFT_FIRST_ARGUMENT; i < tables->object_count; i++) {
        checker->objects[i] = describe_object(checker, i);
        checker->objects[i].name = tables->objects[i].name;
    }
    // A buffer that nothing writes has no races, and most reads are of such buffers.
    for (uint64_t i = WEFT_FIRST_ARGUMENT; i < tables->object_count; i++)
        if (tables->objects[i].kind == WEFT_OBJECT_INPUT &&
            checker->launch->arguments[i - WEFT_FIRST_ARGUMENT].kind == CHECKED_BUFFER)
            checker->objects[i].needs_history = may_be_written(checker, checker->objects[i].range);
}

// Searches the kernel's own objects. Of several that hold the address, it prefers a writable one, and then the largest.
static const Object *find_listed(const Checker *checker, uintptr_t address) {
    const Object *found = NULL;
    for (const Object *object = checker->objects; object < checker->objects + checker->tables->object_count; object++) {
        if (!object->is_known || object->space == SPACE_PRIVATE || !range_holds(object->range, address, 1)) continue;
        if (!found || found->is_read_only > object->is_read_only ||
            (found->is_read_only == object->is_read_only && object->range.size > found->range.size))
            found = object;
    }
    return found;
}

// Searches the runtime's allocations and the buffers that an enqueued block inherits. Of several that hold the address,
// it takes the largest, and counts it as writable if any of them is.
static Object find_unlisted(const CheckedLaunch *launch, uintptr_t address) {
    CheckedAllocation found = launch->find_allocation(address);
    for (size_t i = 0; i < launch->inherited_count; i++) {
        const CheckedArgument *buffer = &launch->inherited[i];
        if (buffer->kind != CHECKED_BUFFER || !range_holds(buffer->range, address, 1)) continue;
        found.is_read_only = buffer->is_read_only && (found.is_read_only || !found.range.size);
        if (buffer->range.size > found.range.size) found.range = buffer->range, found.is_buffer = true;
    }
    return (Object){found.range,
                    found.is_buffer ? "a buffer" : "a shared allocation",
                    .space = SPACE_GLOBAL,
                    .is_known = true,
                    .is_read_only = found.is_read_only,
                    .needs_history = true};
}

// Prefers the kernel's own objects, since a report can name them. But a read-only one may be a sub-buffer of memory
// that can be written.
static const Object *find_around(Checker *checker, uintptr_t address) {
    const Object *listed = find_listed(checker, address);
    if (listed && !listed->is_read_only) return listed;
    if (!range_holds(checker->allocation.range, address, 1))
        checker->allocation = find_unlisted(checker->launch, address);
    const Object *allocation = checker->allocation.range.size ? &checker->allocation : NULL;
    return allocation && (!listed || !allocation->is_read_only) ? allocation : listed;
}

static bool is_mapped(Checker *checker, uintptr_t address) {
    uintptr_t page = address & -(uintptr_t)getpagesize();
    if (!page || (page != checker->host_page && mincore((void *)page, 1, &(unsigned char){0}))) return false;
    checker->host_page = page;
    return true;
}

const Object *find_object(Checker *checker, uintptr_t address, uintptr_t first_seen) {
    static const Object stack = {{0, UINT64_MAX}, "private memory", .space = SPACE_PRIVATE};
    static const Object host = {{0, UINT64_MAX}, "the host's memory", .space = SPACE_GLOBAL, .needs_history = true};
    const WeftWorker *worker = &checker->group->worker;
    if (range_holds((AddressRange){(uintptr_t)worker->private_memory, worker->private_size}, address, 1)) {
        uintptr_t frame = (uintptr_t)__builtin_frame_address(0);
        bool is_own = (address ^ frame) < checker->code->stack_size && address > frame;
        return is_own ? &stack : NULL;
    }
    // A pointer may have been stored while it was just outside its object, so the address is tried before `first_seen`.
    const Object *object = find_around(checker, address);
    if (!object && first_seen) object = find_around(checker, first_seen);
    if (object) return object;
    // With fine-grained system sharing, a kernel may follow any pointer of the host's.
    return is_mapped(checker, address) ? &host : NULL;
}
