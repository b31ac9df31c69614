// The process's SVM allocations, in a tree ordered by address.
#include "runtime/svm.h"

#include "device/allocate.h"
#include "device/storage.h"
#include "runtime/error.h"

#include <search.h>

typedef struct Allocation {
    uintptr_t start;
    size_t size;
    Storage storage;
    cl_context context; // held
} Allocation;

typedef struct FreeCommand {
    cl_command_queue queue;
    SvmFreeCallback callback;
    void *user_data;
    cl_uint count;
    void *pointers[];
} FreeCommand;

static void *allocations; // under the lock of its own address

// Ranges that overlap compare equal, so a range of one byte finds the allocation around it.
static int compare_ranges(const void *left, const void *right) {
    const Allocation *a = left, *b = right;
    if (a->start < b->start) return b->start - a->start >= a->size ? -1 : 0;
    return a->start - b->start >= b->size;
}

static Allocation *find_around(const void *pointer) {
    Allocation **found = tfind(&(Allocation){.start = (uintptr_t)pointer, .size = 1}, &allocations, compare_ranges);
    return found ? *found : NULL;
}

static void destroy(Allocation *allocation) {
    storage_free(&allocation->storage);
    object_drop(allocation->context);
    deallocate(allocation);
}

static bool record(Allocation *allocation) {
    allocation->start = (uintptr_t)allocation->storage.bytes;
    object_lock(&allocations);
    bool recorded = tsearch(allocation, &allocations, compare_ranges);
    object_unlock(&allocations);
    return recorded;
}

cl_int svm_allocate(cl_context context, size_t size, size_t alignment, void **pointer) {
    Allocation *allocation = allocate(sizeof *allocation);
    if (!allocation) return OUT_OF_MEMORY(context);
    *allocation = (Allocation){.size = size, .context = object_hold(context)};
    if (!storage_allocate(&allocation->storage, size, alignment) || !record(allocation)) {
        destroy(allocation);
        return FAIL(context, CL_MEM_OBJECT_ALLOCATION_FAILURE, "cannot allocate %zu bytes", size);
    }
    *pointer = allocation->storage.bytes;
    return CL_SUCCESS;
}

void svm_free(cl_context context, void *pointer) {
    if (!pointer) return;
    object_lock(&allocations);
    Allocation *allocation = find_around(pointer);
    bool is_start = allocation && allocation->storage.bytes == pointer;
    if (is_start) tdelete(allocation, &allocations, compare_ranges);
    object_unlock(&allocations);
    if (is_start)
        destroy(allocation);
    else
        report_error(context, CL_INVALID_VALUE, "%p did not come from clSVMAlloc, or is already freed", pointer);
}

AddressRange svm_allocation_around(uintptr_t address) {
    object_lock(&allocations);
    const Allocation *allocation = find_around((const void *)address);
    AddressRange range = allocation ? (AddressRange){allocation->start, allocation->size} : (AddressRange){0};
    object_unlock(&allocations);
    return range;
}

size_t svm_bytes_from(const void *pointer) {
    AddressRange range = svm_allocation_around((uintptr_t)pointer);
    return range.size ? range.size - ((uintptr_t)pointer - range.start) : 0;
}

static cl_int run_free(void *payload, Pool *pool) {
    (void)pool;
    FreeCommand *command = payload;
    if (command->callback)
        command->callback(command->queue, command->count, command->pointers, command->user_data);
    else
        for (cl_uint i = 0; i < command->count; i++) svm_free(command->queue->object.context, command->pointers[i]);
    return CL_SUCCESS;
}

cl_int enqueue_svm_free(const Enqueue *request, cl_uint count, void *const *pointers, SvmFreeCallback callback,
                        void *user_data) {
    static const CommandClass free_command = {.run = run_free, .calls_application = true};
    Command *command;
    TRY(command_create(request, &free_command, sizeof(FreeCommand) + count * sizeof *pointers, 0, &command));
    FreeCommand *payload = command_payload(command);
    *payload = (FreeCommand){request->queue, callback, user_data, count};
    for (cl_uint i = 0; i < count; i++) payload->pointers[i] = pointers[i];
    return command_submit(command);
}
