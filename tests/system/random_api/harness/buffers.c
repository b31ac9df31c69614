// The random API test's steps on buffers. Most go through a sub-buffer that is released as soon as the command is
// enqueued.
#include "tests/system/random_api/harness/caller.h"

typedef struct {
    cl_mem handle;
    Span span; // in the store
    cl_mem_flags host_access;
} View;

static View open_view(Walker *walker, const Store *store) {
    const cl_mem_flags accesses[] = {0, 0, 0, CL_MEM_HOST_READ_ONLY, CL_MEM_HOST_WRITE_ONLY, CL_MEM_HOST_NO_ACCESS};
    size_t alignment = DEVICE_INFO(cl_uint, CL_DEVICE_MEM_BASE_ADDR_ALIGN) / 8;
    View view = {NULL, random_span(walker, store->size, 4), accesses[below(walker, COUNT(accesses))]};
    if (!one_in(walker, 3)) view.span.offset -= view.span.offset % alignment;
    Faults faults = {0};
    fault_if(&faults, is_outside(view.span, store->size), CL_INVALID_VALUE);
    fault_if(&faults, view.span.offset % alignment, CL_MISALIGNED_SUB_BUFFER_OFFSET);
    cl_int result;
    view.handle = clCreateSubBuffer(store->handle, view.host_access, CL_BUFFER_CREATE_TYPE_REGION,
                                    &(cl_buffer_region){view.span.offset, view.span.size}, &result);
    if (judge(walker, &faults, result)) return view;
    OK(clRetainMemObject(store->handle));
    return (View){store->handle, {0, store->size}, 0};
}

static void check_access(Order *order, View view, Span span, bool reads, bool writes) {
    cl_mem_flags forbidding = (reads ? CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_NO_ACCESS : 0) |
                              (writes ? CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_NO_ACCESS : 0);
    fault_if(&order->faults, view.host_access & forbidding, CL_INVALID_OPERATION);
    fault_if(&order->faults, is_outside(span, view.span.size), CL_INVALID_VALUE);
}

static uint8_t *model_at(const Store *store, View view, Span span) {
    return is_outside(span, view.span.size) ? NULL : store->model + view.span.offset + span.offset;
}

static bool read_view(Walker *walker, Store *store, View view, Span span) {
    Order order = plan(walker, store, NULL, one_in(walker, 4));
    check_access(&order, view, span, true, false);
    uint8_t *bytes = malloc(span.size);
    cl_int result =
        clEnqueueReadBuffer(order.queue, view.handle, order.blocks, span.offset, span.size, bytes, EVENTS(order));
    return conclude_transfer(walker, &order, result, bytes, model_at(store, view, span), span.size);
}

void make_buffer_store(Walker *walker, Store *store) {
    size_t size = random_size(walker);
    *store = (Store){.size = size, .model = random_bytes(walker, size)};
    void *host_memory = memcpy(malloc(size), store->model, size);
    cl_mem_flags flags = one_in(walker, 3) ? CL_MEM_USE_HOST_PTR : CL_MEM_COPY_HOST_PTR;
    store->handle = NEW(clCreateBuffer, context, flags, size, host_memory);
    commons.callbacks_due++;
    OK(clSetMemObjectDestructorCallback(store->handle, count_memory_callback, host_memory));
}

void retire_buffer_store(Walker *walker, Store *store) {
    Span whole = {0, store->size};
    while (!read_view(walker, store, (View){store->handle, whole, 0}, whole)) continue;
    OK(clReleaseMemObject(store->handle));
    forget_store(store);
}

STEP(replace_buffer, 3) {
    Store *store = any_store(walker, BUFFER);
    retire_buffer_store(walker, store);
    make_buffer_store(walker, store);
}

STEP(read_buffer, 8) {
    Store *store = any_store(walker, BUFFER);
    View view = open_view(walker, store);
    read_view(walker, store, view, random_span(walker, view.span.size, 1));
    OK(clReleaseMemObject(view.handle));
}

STEP(write_buffer, 6) {
    Store *store = any_store(walker, BUFFER);
    View view = open_view(walker, store);
    Span span = random_span(walker, view.span.size, 1);
    Order order = plan(walker, store, NULL, one_in(walker, 4));
    check_access(&order, view, span, false, true);
    uint8_t *bytes = random_bytes(walker, span.size);
    cl_int result =
        clEnqueueWriteBuffer(order.queue, view.handle, order.blocks, span.offset, span.size, bytes, EVENTS(order));
    if (conclude_transfer(walker, &order, result, bytes, NULL, 0))
        memcpy(model_at(store, view, span), bytes, span.size);
    OK(clReleaseMemObject(view.handle));
}

STEP(fill_buffer, 5) {
    Store *store = any_store(walker, BUFFER);
    View view = open_view(walker, store);
    size_t unit = one_in(walker, 10) ? 3 : 1 << below(walker, 8);
    Span span = random_span(walker, view.span.size, unit);
    Order order = plan(walker, store, NULL, false);
    check_access(&order, view, span, false, false);
    fault_if(&order.faults, unit == 3, CL_INVALID_VALUE);
    uint8_t *pattern = random_bytes(walker, unit);
    if (conclude(walker, &order,
                 clEnqueueFillBuffer(order.queue, view.handle, pattern, unit, span.offset, span.size, EVENTS(order))))
        for (size_t i = 0; i < span.size; i += unit) memcpy(model_at(store, view, span) + i, pattern, unit);
    free(pattern);
    OK(clReleaseMemObject(view.handle));
}

STEP(copy_buffer, 6) {
    Store *source = any_store(walker, BUFFER), *target = any_store(walker, BUFFER);
    View from = open_view(walker, source), to = open_view(walker, target);
    Span read = random_span(walker, from.span.size < to.span.size ? from.span.size : to.span.size, 1);
    Span written = {below(walker, to.span.size + 2 - read.size), read.size};
    Order order = plan(walker, source, target, false);
    check_access(&order, from, read, false, false);
    check_access(&order, to, written, false, false);
    fault_if(&order.faults,
             source == target && overlap((Span){from.span.offset + read.offset, read.size},
                                         (Span){to.span.offset + written.offset, read.size}),
             CL_MEM_COPY_OVERLAP);
    if (conclude(walker, &order,
                 clEnqueueCopyBuffer(order.queue, from.handle, to.handle, read.offset, written.offset, read.size,
                                     EVENTS(order))))
        memcpy(model_at(target, to, written), model_at(source, from, read), read.size);
    OK(clReleaseMemObject(from.handle));
    OK(clReleaseMemObject(to.handle));
}

typedef struct {
    size_t origin[3], row_pitch, slice_pitch;
} Layout;

static Layout random_layout(Walker *walker, const size_t region[3]) {
    Layout layout = {{below(walker, 8), below(walker, 4), below(walker, 2)}, region[0] + 8 + below(walker, 16), 0};
    layout.slice_pitch = layout.row_pitch * (region[1] + 4 + below(walker, 3));
    return layout;
}

static size_t row_start(const Layout *layout, size_t y, size_t z) {
    return layout->origin[0] + (layout->origin[1] + y) * layout->row_pitch +
           (layout->origin[2] + z) * layout->slice_pitch;
}

STEP(copy_rectangle, 4) {
    Store *source = any_store(walker, BUFFER), *target = another_store(walker, BUFFER, source);
    size_t region[] = {1 + below(walker, 40), 1 + below(walker, 6), 1 + below(walker, 3)};
    Layout from = random_layout(walker, region), to = random_layout(walker, region);
    Order order = plan(walker, source, target, false);
    fault_if(&order.faults,
             row_start(&from, region[1] - 1, region[2] - 1) + region[0] > source->size ||
                 row_start(&to, region[1] - 1, region[2] - 1) + region[0] > target->size,
             CL_INVALID_VALUE);
    cl_int result =
        clEnqueueCopyBufferRect(order.queue, source->handle, target->handle, from.origin, to.origin, region,
                                from.row_pitch, from.slice_pitch, to.row_pitch, to.slice_pitch, EVENTS(order));
    if (!conclude(walker, &order, result)) return;
    for (size_t z = 0; z < region[2]; z++)
        for (size_t y = 0; y < region[1]; y++)
            memcpy(target->model + row_start(&to, y, z), source->model + row_start(&from, y, z), region[0]);
}

static void unmap(Walker *walker, Store *store, cl_mem handle, void *mapped) {
    assert_int_equal(INFO(cl_uint, clGetMemObjectInfo, handle, CL_MEM_MAP_COUNT), 1);
    Order order;
    do order = plan(walker, store, NULL, false);
    while (!conclude(walker, &order, clEnqueueUnmapMemObject(order.queue, handle, mapped, EVENTS(order))));
    EXPECT(clEnqueueUnmapMemObject(order.queue, handle, mapped, 0, NULL, NULL), CL_INVALID_VALUE);
}

STEP(map_buffer, 3) {
    Store *store = any_store(walker, BUFFER);
    View view = open_view(walker, store);
    Span span = random_span(walker, view.span.size, 1);
    bool writes = one_in(walker, 2);
    Order order = plan(walker, store, NULL, true);
    check_access(&order, view, span, true, writes);
    cl_int result;
    uint8_t *mapped = clEnqueueMapBuffer(order.queue, view.handle, CL_TRUE, CL_MAP_READ | (writes ? CL_MAP_WRITE : 0),
                                         span.offset, span.size, EVENTS(order), &result);
    if (conclude(walker, &order, result)) {
        uint8_t *model = model_at(store, view, span);
        DEMAND(walker, !memcmp(mapped, model, span.size), "the mapped bytes differ from the model");
        if (writes) mapped[span.size / 2] = model[span.size / 2] = below(walker, 256);
        unmap(walker, store, view.handle, mapped);
    }
    OK(clReleaseMemObject(view.handle));
}

typedef struct {
    uint8_t *bytes;
    size_t index;
} Flip;

static void CL_CALLBACK flip_byte(void *arguments) {
    const Flip *flip = arguments;
    flip->bytes[flip->index] ^= 0xff;
}

STEP(native_kernel, 3) {
    Store *store = any_store(walker, BUFFER);
    Flip flip = {NULL, below(walker, store->size)};
    Order order = plan(walker, store, NULL, false);
    if (conclude(walker, &order,
                 clEnqueueNativeKernel(order.queue, flip_byte, &flip, sizeof flip, 1, &store->handle,
                                       &(const void *){&flip.bytes}, EVENTS(order))))
        flip_byte(&(Flip){store->model, flip.index});
}
