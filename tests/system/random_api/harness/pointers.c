// The random API test's steps on shared virtual memory and unified shared memory.
#include "tests/system/random_api/harness/caller.h"

static Span span_within(Caller *caller, size_t limit, size_t unit) {
    Span span = random_span(caller, limit, unit);
    return is_outside(span, limit) ? (Span){0, unit} : span;
}

static cl_int copy(EnqueueArguments *enqueue, const Store *store, void *to, const void *from, size_t size) {
    return (store->is_unified ? EXTENSION(clEnqueueMemcpyINTEL) : clEnqueueSVMMemcpy)(enqueue->queue, enqueue->blocks,
                                                                                      to, from, size, EVENTS(*enqueue));
}

static bool read_span(Caller *caller, Store *store, Span span) {
    EnqueueArguments enqueue = plan_enqueue(caller, store, NULL, one_in(caller, 4));
    uint8_t *bytes = malloc(span.size);
    cl_int result = copy(&enqueue, store, bytes, store->pointer + span.offset, span.size);
    return check_transfer(caller, &enqueue, result, bytes, store->model + span.offset, span.size);
}

void make_pointer_store(Caller *caller, Store *store) {
    size_t size = random_size(caller);
    *store = (Store){.size = size, .model = random_bytes(caller, size), .is_unified = one_in(caller, 2)};
    store->pointer = store->is_unified ? NEW(EXTENSION(clSharedMemAllocINTEL), context, device, NULL, size, 0)
                                       : clSVMAlloc(context, CL_MEM_READ_WRITE | CL_MEM_SVM_FINE_GRAIN_BUFFER, size, 0);
    CHECK_STEP(caller, store->pointer, "no memory");
    memcpy(store->pointer, store->model, size);
}

static void free_unified(Caller *caller, const Store *store) {
    open_gate(caller);
    EXPECT(EXTENSION(clMemFreeINTEL)(context, store->pointer + 1), CL_INVALID_VALUE);
    bool blocks = one_in(caller, 2);
    if (!blocks) OK(clWaitForEvents(1, &store->latest));
    OK((blocks ? EXTENSION(clMemBlockingFreeINTEL) : EXTENSION(clMemFreeINTEL))(context, store->pointer));
    CHECK_STEP(caller, event_status(store->latest) == CL_COMPLETE, "memory was freed while in use");
}

static void enqueue_free(Caller *caller, Store *store) {
    EnqueueArguments enqueue;
    do enqueue = plan_enqueue(caller, store, NULL, false);
    while (!check_enqueue(caller, &enqueue,
                          clEnqueueSVMFree(enqueue.queue, 1, (void **)&store->pointer, NULL, NULL, EVENTS(enqueue))));
}

void retire_pointer_store(Caller *caller, Store *store) {
    while (!read_span(caller, store, (Span){0, store->size})) continue;
    if (store->is_unified)
        free_unified(caller, store);
    else
        enqueue_free(caller, store);
    forget_store(store);
}

STEP(replace_pointer, 2) {
    Store *store = any_store(caller, POINTER);
    retire_pointer_store(caller, store);
    make_pointer_store(caller, store);
}

STEP(read_pointer, 3) {
    Store *store = any_store(caller, POINTER);
    read_span(caller, store, span_within(caller, store->size, 1));
}

STEP(copy_pointer, 3) {
    Store *source = any_store(caller, POINTER), *target = any_store(caller, POINTER);
    Span read = span_within(caller, source->size < target->size ? source->size : target->size, 1);
    Span written = {random_below(caller, target->size + 1 - read.size), read.size};
    EnqueueArguments enqueue = plan_enqueue(caller, source, target, false);
    allow_error_if(&enqueue.errors, source == target && overlap(read, written), CL_MEM_COPY_OVERLAP);
    if (check_enqueue(
            caller, &enqueue,
            copy(&enqueue, target, target->pointer + written.offset, source->pointer + read.offset, read.size)))
        memcpy(target->model + written.offset, source->model + read.offset, read.size);
}

STEP(fill_pointer, 2) {
    Store *store = any_store(caller, POINTER);
    Span span = span_within(caller, store->size, sizeof(cl_uint));
    cl_uint pattern = random_below(caller, UINT32_MAX);
    bool is_misaligned = one_in(caller, 10);
    EnqueueArguments enqueue = plan_enqueue(caller, store, NULL, false);
    allow_error_if(&enqueue.errors, is_misaligned, CL_INVALID_VALUE);
    if (check_enqueue(caller, &enqueue,
                      (store->is_unified ? EXTENSION(clEnqueueMemFillINTEL) : clEnqueueSVMMemFill)(
                          enqueue.queue, store->pointer + span.offset + is_misaligned, &pattern, sizeof pattern,
                          span.size, EVENTS(enqueue))))
        for (size_t i = 0; i < span.size; i += sizeof pattern)
            memcpy(store->model + span.offset + i, &pattern, sizeof pattern);
}
