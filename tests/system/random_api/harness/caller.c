// Makes a thread's random choices, gives each command the wait list that keeps it in order, and checks each call's
// status against the errors that the specification allows.
#include "tests/system/random_api/harness/caller.h"

enum { MOST_STEPS = 64, CALLS_PER_FAULT = 16 };

Commons commons;
static Step steps[MOST_STEPS];
static size_t step_count, total_weight;

// SplitMix64.
size_t below(Walker *walker, size_t limit) {
    uint64_t bits = walker->state += 0x9e3779b97f4a7c15;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    return (bits ^ bits >> 31) % limit;
}

Store *another_store(Walker *walker, StoreKind kind, const Store *store) {
    Store *other;
    do other = any_store(walker, kind);
    while (other == store);
    return other;
}

uint8_t *random_bytes(Walker *walker, size_t size) {
    uint8_t *bytes = malloc(size);
    fill_with_noise(bytes, size, below(walker, UINT32_MAX));
    return bytes;
}

cl_command_queue random_queue(Walker *walker) {
    return one_in(walker, 3) ? commons.queues[below(walker, COUNT(commons.queues))]
                             : walker->queues[below(walker, OWN_QUEUE_COUNT)];
}

// The largest are spread over the pool's threads and lie in huge pages.
size_t random_size(Walker *walker) { return 4 * (1 + below(walker, one_in(walker, 200) ? 1 << 20 : 1 << 11)); }

Span random_span(Walker *walker, size_t limit, size_t unit) {
    size_t units = limit / unit, first = below(walker, units + 1);
    if (first == units) return (Span){first * unit, unit};
    Span span = {first * unit, (1 + below(walker, units - first)) * unit};
    if (one_in(walker, CALLS_PER_FAULT)) span.offset = one_in(walker, 2) ? -span.size : (units + 1) * unit - span.size;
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

void take_random_step(Walker *walker) {
    const Step *step = steps;
    for (size_t choice = below(walker, total_weight); choice >= step->weight; step++) choice -= step->weight;
    walker->step++;
    walker->step_name = step->name;
    step->take(walker);
}

void fault_if(Faults *faults, bool condition, cl_int code) {
    if (condition) faults->codes[faults->count++] = code;
}

bool judge(Walker *walker, const Faults *faults, cl_int result) {
    bool is_allowed = !faults->count && result == CL_SUCCESS;
    for (size_t i = 0; i < faults->count; i++) is_allowed |= result == faults->codes[i];
    DEMAND(walker, is_allowed, "the call gave %d, not %d (latest reason: %s)", result, faults->codes[0],
           last_error_reason());
    commons.refusals += result != CL_SUCCESS;
    return result == CL_SUCCESS;
}

void open_gate(Walker *walker) {
    if (!walker->gate) return;
    OK(clSetUserEventStatus(walker->gate, CL_COMPLETE));
    OK(clReleaseEvent(walker->gate));
    walker->gate = NULL;
}

static bool is_in_order(cl_command_queue on) {
    return !(INFO(cl_command_queue_properties, clGetCommandQueueInfo, on, CL_QUEUE_PROPERTIES) &
             CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
}

static void wait_for_store(Order *order, const Store *store) {
    if (!store || !store->latest) return;
    cl_command_queue earlier = INFO(cl_command_queue, clGetEventInfo, store->latest, CL_EVENT_COMMAND_QUEUE);
    if (earlier != order->queue || !is_in_order(earlier)) order->waits[order->wait_count++] = store->latest;
}

static void spoil(Walker *walker, Order *order) {
    order->hides_waits = one_in(walker, 3);
    bool is_foreign = !order->hides_waits && one_in(walker, 2);
    order->waits[0] = is_foreign ? commons.foreign_event : (cl_event)commons.tally;
    order->wait_count += !order->wait_count;
    fault_if(&order->faults, true, is_foreign ? CL_INVALID_CONTEXT : CL_INVALID_EVENT_WAIT_LIST);
}

Order plan_on(Walker *walker, cl_command_queue on, Store *first, Store *second, bool blocks) {
    Order order = {.queue = on, .blocks = blocks, .stores = {first, second}};
    if (blocks) open_gate(walker);
    wait_for_store(&order, first);
    wait_for_store(&order, second);
    if (walker->gate && one_in(walker, 2)) order.waits[order.wait_count++] = walker->gate;
    if (one_in(walker, 8)) order.borrowed = atomic_exchange(&commons.mailbox, NULL);
    if (order.borrowed) order.waits[order.wait_count++] = order.borrowed;
    if (one_in(walker, 8) && order.wait_count) {
        OK(clEnqueueBarrierWithWaitList(on, order.wait_count, order.waits, NULL));
        order.wait_count = 0;
    }
    if (one_in(walker, CALLS_PER_FAULT)) spoil(walker, &order);
    return order;
}

Order plan(Walker *walker, Store *first, Store *second, bool blocks) {
    return plan_on(walker, random_queue(walker), first, second, blocks);
}

static void CL_CALLBACK count_event_callback(cl_event event, cl_int status, void *awaited) {
    CHECK(status == (intptr_t)awaited && event_status(event) <= status, "a callback came early, with %d", status);
    commons.callbacks_due--;
}

void CL_CALLBACK count_memory_callback(cl_mem memory, void *host_memory) {
    (void)memory;
    free(host_memory);
    commons.callbacks_due--;
}

static void replace_event(cl_event *place, cl_event event) {
    OK(clRetainEvent(event));
    if (*place) OK(clReleaseEvent(*place));
    *place = event;
}

bool conclude(Walker *walker, Order *order, cl_int result) {
    if (order->borrowed) OK(clReleaseEvent(order->borrowed));
    cl_event event = order->event;
    if (!judge(walker, &order->faults, result)) {
        DEMAND(walker, !event, "a refused call made an event");
        return false;
    }
    DEMAND(walker, !order->blocks || event_status(event) == CL_COMPLETE, "a blocking call returned early");
    for (size_t i = 0; i < COUNT(order->stores); i++)
        if (order->stores[i]) replace_event(&order->stores[i]->latest, event);
    if (one_in(walker, 8)) {
        intptr_t awaited = (intptr_t)below(walker, CL_SUBMITTED + 1);
        commons.callbacks_due++;
        OK(clSetEventCallback(event, awaited, count_event_callback, (void *)awaited));
    }
    if (one_in(walker, 4)) event = atomic_exchange(&commons.mailbox, event);
    if (event) OK(clReleaseEvent(event));
    return true;
}

void settle_transfers(Walker *walker) {
    open_gate(walker);
    while (walker->transfer_count) {
        Transfer *transfer = &walker->transfers[--walker->transfer_count];
        OK(clWaitForEvents(1, &transfer->event));
        DEMAND(walker, !transfer->expected || !memcmp(transfer->bytes, transfer->expected, transfer->size),
               "the read of step %lu differs from the model", transfer->step);
        OK(clReleaseEvent(transfer->event));
        free(transfer->bytes);
        free(transfer->expected);
    }
}

bool conclude_transfer(Walker *walker, Order *order, cl_int result, uint8_t *bytes, const uint8_t *model, size_t size) {
    if (!conclude(walker, order, result)) {
        free(bytes);
        return false;
    }
    if (walker->transfer_count == MOST_TRANSFERS) settle_transfers(walker);
    Transfer *transfer = &walker->transfers[walker->transfer_count++];
    *transfer = (Transfer){NULL, bytes, model ? memcpy(malloc(size), model, size) : NULL, size, walker->step};
    replace_event(&transfer->event, order->stores[0]->latest);
    return true;
}
