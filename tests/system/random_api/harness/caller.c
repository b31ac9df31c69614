// Makes a thread's random choices, gives each command the wait list that keeps it in order, and checks each call's
// status against the errors that the specification allows.
#include "tests/system/random_api/harness/caller.h"

enum { MOST_STEPS = 64, CALLS_PER_FAULT = 16 };

SharedObjects shared;
static Step steps[MOST_STEPS];
static size_t step_count, total_weight;

// SplitMix64.
size_t random_below(Caller *caller, size_t limit) {
    uint64_t bits = caller->state += 0x9e3779b97f4a7c15;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    return (bits ^ bits >> 31) % limit;
}

Store *another_store(Caller *caller, StoreKind kind, const Store *store) {
    Store *other;
    do other = any_store(caller, kind);
    while (other == store);
    return other;
}

uint8_t *random_bytes(Caller *caller, size_t size) {
    uint8_t *bytes = malloc(size);
    fill_with_noise(bytes, size, random_below(caller, UINT32_MAX));
    return bytes;
}

cl_command_queue random_queue(Caller *caller) {
    return one_in(caller, 3) ? shared.queues[random_below(caller, COUNT(shared.queues))]
                             : caller->queues[random_below(caller, OWN_QUEUE_COUNT)];
}

// Now and then a size is large enough to be copied by several threads and to lie in huge pages.
size_t random_size(Caller *caller) { return 4 * (1 + random_below(caller, one_in(caller, 200) ? 1 << 20 : 1 << 11)); }

Span random_span(Caller *caller, size_t limit, size_t unit) {
    size_t units = limit / unit, first = random_below(caller, units + 1);
    if (first == units) return (Span){first * unit, unit};
    Span span = {first * unit, (1 + random_below(caller, units - first)) * unit};
    if (one_in(caller, CALLS_PER_FAULT)) span.offset = one_in(caller, 2) ? -span.size : (units + 1) * unit - span.size;
    return span;
}

void set_store_argument(cl_kernel kernel, cl_uint index, const Store *store) {
    if (store->handle)
        ARG(kernel, index, store->handle);
    else
        OK(clSetKernelArgSVMPointer(kernel, index, store->pointer));
}

void forget_store(Store *store) {
    if (store->latest) OK(clReleaseEvent(store->latest));
    free(store->model);
    *store = (Store){0};
}

void register_step(Step step) {
    if (step_count == MOST_STEPS) abort();
    steps[step_count++] = step;
    total_weight += step.weight;
}

void take_random_step(Caller *caller) {
    const Step *step = steps;
    for (size_t choice = random_below(caller, total_weight); choice >= step->weight; step++) choice -= step->weight;
    caller->step++;
    caller->step_name = step->name;
    step->take(caller);
}

void allow_error_if(AllowedErrors *errors, bool condition, cl_int code) {
    if (condition) errors->codes[errors->count++] = code;
}

bool check_status(Caller *caller, const AllowedErrors *errors, cl_int result) {
    bool is_allowed = !errors->count && result == CL_SUCCESS;
    for (size_t i = 0; i < errors->count; i++) is_allowed |= result == errors->codes[i];
    CHECK_STEP(caller, is_allowed, "the call gave %d, not %d (latest reason: %s)", result, errors->codes[0],
               last_error_reason());
    shared.refusals += result != CL_SUCCESS;
    return result == CL_SUCCESS;
}

void open_gate(Caller *caller) {
    if (!caller->gate) return;
    OK(clSetUserEventStatus(caller->gate, CL_COMPLETE));
    OK(clReleaseEvent(caller->gate));
    caller->gate = NULL;
}

static bool is_in_order(cl_command_queue on) {
    return !(INFO(cl_command_queue_properties, clGetCommandQueueInfo, on, CL_QUEUE_PROPERTIES) &
             CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
}

static void wait_for_store(EnqueueArguments *enqueue, const Store *store) {
    if (!store || !store->latest) return;
    cl_command_queue earlier = INFO(cl_command_queue, clGetEventInfo, store->latest, CL_EVENT_COMMAND_QUEUE);
    if (earlier != enqueue->queue || !is_in_order(earlier)) enqueue->waits[enqueue->wait_count++] = store->latest;
}

static void corrupt_wait_list(Caller *caller, EnqueueArguments *enqueue) {
    enqueue->hides_waits = one_in(caller, 3);
    bool is_foreign = !enqueue->hides_waits && one_in(caller, 2);
    enqueue->waits[0] = is_foreign ? shared.foreign_event : (cl_event)shared.tally;
    enqueue->wait_count += !enqueue->wait_count;
    allow_error_if(&enqueue->errors, true, is_foreign ? CL_INVALID_CONTEXT : CL_INVALID_EVENT_WAIT_LIST);
}

EnqueueArguments plan_enqueue_on(Caller *caller, cl_command_queue on, Store *first, Store *second, bool blocks) {
    EnqueueArguments enqueue = {.queue = on, .blocks = blocks, .stores = {first, second}};
    if (blocks) open_gate(caller);
    wait_for_store(&enqueue, first);
    wait_for_store(&enqueue, second);
    if (caller->gate && one_in(caller, 2)) enqueue.waits[enqueue.wait_count++] = caller->gate;
    if (one_in(caller, 8)) enqueue.borrowed = atomic_exchange(&shared.mailbox, NULL);
    if (enqueue.borrowed) enqueue.waits[enqueue.wait_count++] = enqueue.borrowed;
    if (one_in(caller, 8) && enqueue.wait_count) {
        OK(clEnqueueBarrierWithWaitList(on, enqueue.wait_count, enqueue.waits, NULL));
        enqueue.wait_count = 0;
    }
    if (one_in(caller, CALLS_PER_FAULT)) corrupt_wait_list(caller, &enqueue);
    return enqueue;
}

EnqueueArguments plan_enqueue(Caller *caller, Store *first, Store *second, bool blocks) {
    return plan_enqueue_on(caller, random_queue(caller), first, second, blocks);
}

static void CL_CALLBACK count_event_callback(cl_event event, cl_int status, void *awaited) {
    CHECK(status == (intptr_t)awaited && event_status(event) <= status, "a callback came early, with %d", status);
    shared.callbacks_due--;
}

void CL_CALLBACK count_memory_callback(cl_mem memory, void *host_memory) {
    (void)memory;
    free(host_memory);
    shared.callbacks_due--;
}

static void replace_event(cl_event *place, cl_event event) {
    OK(clRetainEvent(event));
    if (*place) OK(clReleaseEvent(*place));
    *place = event;
}

bool check_enqueue(Caller *caller, EnqueueArguments *enqueue, cl_int result) {
    if (enqueue->borrowed) OK(clReleaseEvent(enqueue->borrowed));
    cl_event event = enqueue->event;
    if (!check_status(caller, &enqueue->errors, result)) {
        CHECK_STEP(caller, !event, "a refused call made an event");
        return false;
    }
    CHECK_STEP(caller, !enqueue->blocks || event_status(event) == CL_COMPLETE, "a blocking call returned early");
    for (size_t i = 0; i < COUNT(enqueue->stores); i++)
        if (enqueue->stores[i]) replace_event(&enqueue->stores[i]->latest, event);
    if (one_in(caller, 8)) {
        intptr_t awaited = (intptr_t)random_below(caller, CL_SUBMITTED + 1);
        shared.callbacks_due++;
        OK(clSetEventCallback(event, awaited, count_event_callback, (void *)awaited));
    }
    if (one_in(caller, 4)) event = atomic_exchange(&shared.mailbox, event);
    if (event) OK(clReleaseEvent(event));
    return true;
}

void finish_transfers(Caller *caller) {
    open_gate(caller);
    while (caller->transfer_count) {
        Transfer *transfer = &caller->transfers[--caller->transfer_count];
        OK(clWaitForEvents(1, &transfer->event));
        CHECK_STEP(caller, !transfer->expected || !memcmp(transfer->bytes, transfer->expected, transfer->size),
                   "the read of step %lu differs from the model", transfer->step);
        OK(clReleaseEvent(transfer->event));
        free(transfer->bytes);
        free(transfer->expected);
    }
}

bool check_transfer(Caller *caller, EnqueueArguments *enqueue, cl_int result, uint8_t *bytes, const uint8_t *model,
                    size_t size) {
    if (!check_enqueue(caller, enqueue, result)) {
        free(bytes);
        return false;
    }
    if (caller->transfer_count == MOST_TRANSFERS) finish_transfers(caller);
    Transfer *transfer = &caller->transfers[caller->transfer_count++];
    *transfer = (Transfer){NULL, bytes, model ? memcpy(malloc(size), model, size) : NULL, size, caller->step};
    replace_event(&transfer->event, enqueue->stores[0]->latest);
    return true;
}
