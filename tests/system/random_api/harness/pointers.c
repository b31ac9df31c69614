// The random API test's steps on shared virtual memory and unified shared memory.
#include "tests/system/random_api/harness/caller.h"

static Span span_within(Walker *walker, size_t limit, size_t unit) {
    Span span = random_span(walker, limit, unit);
    return is_outside(span, limit) ? (Span){0, unit} : span;
}

static cl_int copy(Order *order, const Store *store, void *to, const void *from, size_t size) {
    return (store->is_unified ? EXTENSION(clEnqueueMemcpyINTEL) : clEnqueueSVMMemcpy)(order->queue, order->blocks, to,
                                                                                      from, size, EVENTS(*order));
}

static bool read_span(Walker *walker, Store *store, Span span) {
    Order order = plan(walker, store, NULL, one_in(walker, 4));
    uint8_t *bytes = malloc(span.size);
    cl_int result = copy(&order, store, bytes, store->pointer + span.offset, span.size);
    return conclude_transfer(walker, &order, result, bytes, store->model + span.offset, span.size);
}

void make_pointer_store(Walker *walker, Store *store) {
    size_t size = random_size(walker);
    *store = (Store){.size = size, .model = random_bytes(walker, size), .is_unified = one_in(walker, 2)};
    store->pointer = store->is_unified ? NEW(EXTENSION(clSharedMemAllocINTEL), context, device, NULL, size, 0)
                                       : clSVMAlloc(context, CL_MEM_READ_WRITE | CL_MEM_SVM_FINE_GRAIN_BUFFER, size, 0);
    DEMAND(walker, store->pointer, "no memory");
    memcpy(store->pointer, store->model, size);
}

static void free_unified(Walker *walker, const Store *store) {
    open_gate(walker);
    EXPECT(EXTENSION(clMemFreeINTEL)(context, store->pointer + 1), CL_INVALID_VALUE);
    bool blocks = one_in(walker, 2);
    if (!blocks) OK(clWaitForEvents(1, &store->latest));
    OK((blocks ? EXTENSION(clMemBlockingFreeINTEL) : EXTENSION(clMemFreeINTEL))(context, store->pointer));
    DEMAND(walker, event_status(store->latest) == CL_COMPLETE, "memory was freed while in use");
}

static void enqueue_free(Walker *walker, Store *store) {
    Order order;
    do order = plan(walker, store, NULL, false);
    while (!conclude(walker, &order,
                     clEnqueueSVMFree(order.queue, 1, (void **)&store->pointer, NULL, NULL, EVENTS(order))));
}

void retire_pointer_store(Walker *walker, Store *store) {
    while (!read_span(walker, store, (Span){0, store->size})) continue;
    if (store->is_unified)
        free_unified(walker, store);
    else
        enqueue_free(walker, store);
    forget_store(store);
}

STEP(replace_pointer, 2) {
    Store *store = any_store(walker, POINTER);
    retire_pointer_store(walker, store);
    make_pointer_store(walker, store);
}

STEP(read_pointer, 3) {
    Store *store = any_store(walker, POINTER);
    read_span(walker, store, span_within(walker, store->size, 1));
}

STEP(copy_pointer, 3) {
    Store *source = any_store(walker, POINTER), *target = any_store(walker, POINTER);
    Span read = span_within(walker, source->size < target->size ? source->size : target->size, 1);
    Span written = {below(walker, target->size + 1 - read.size), read.size};
    Order order = plan(walker, source, target, false);
    fault_if(&order.faults, source == target && overlap(read, written), CL_MEM_COPY_OVERLAP);
    if (conclude(walker, &order,
                 copy(&order, target, target->pointer + written.offset, source->pointer + read.offset, read.size)))
        memcpy(target->model + written.offset, source->model + read.offset, read.size);
}

STEP(fill_pointer, 2) {
    Store *store = any_store(walker, POINTER);
    Span span = span_within(walker, store->size, sizeof(cl_uint));
    cl_uint pattern = below(walker, UINT32_MAX);
    bool is_misaligned = one_in(walker, 10);
    Order order = plan(walker, store, NULL, false);
    fault_if(&order.faults, is_misaligned, CL_INVALID_VALUE);
    if (conclude(walker, &order,
                 (store->is_unified ? EXTENSION(clEnqueueMemFillINTEL)
                                    : clEnqueueSVMMemFill)(order.queue, store->pointer + span.offset + is_misaligned,
                                                           &pattern, sizeof pattern, span.size, EVENTS(order))))
        for (size_t i = 0; i < span.size; i += sizeof pattern)
            memcpy(store->model + span.offset + i, &pattern, sizeof pattern);
}
