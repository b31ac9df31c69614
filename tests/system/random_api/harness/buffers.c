// The random API test's steps on buffers. Most go through a sub-buffer that is released as soon as the command is
// enqueued.
#include "tests/system/random_api/harness/caller.h"

typedef struct {
    cl_mem handle;
    Span span; // in the store
    cl_mem_flags host_access;
} View;

static View open_view(Caller *caller, const Store *store) {
    const cl_mem_flags accesses[] = {0, 0, 0, CL_MEM_HOST_READ_ONLY, CL_MEM_HOST_WRITE_ONLY, CL_MEM_HOST_NO_ACCESS};
    size_t alignment = DEVICE_INFO(cl_uint, CL_DEVICE_MEM_BASE_ADDR_ALIGN) / 8;
    View view = {NULL, random_span(caller, store->size, 4), accesses[random_below(caller, COUNT(accesses))]};
    if (!one_in(caller, 3)) view.span.offset -= view.span.offset % alignment;
    AllowedErrors errors = {0};
    allow_error_if(&errors, is_outside(view.span, store->size), CL_INVALID_VALUE);
    allow_error_if(&errors, view.span.offset % alignment, CL_MISALIGNED_SUB_BUFFER_OFFSET);
    cl_int result;
    view.handle = clCreateSubBuffer(store->handle, view.host_access, CL_BUFFER_CREATE_TYPE_REGION,
                                    &(cl_buffer_region){view.span.offset, view.span.size}, &result);
    if (check_status(caller, &errors, result)) return view;
    OK(clRetainMemObject(store->handle));
    return (View){store->handle, {0, store->size}, 0};
}

static void check_access(EnqueueArguments *enqueue, View view, Span span, bool reads, bool writes) {
    cl_mem_flags forbidding = (reads ? CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_NO_ACCESS : 0) |
                              (writes ? CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_NO_ACCESS : 0);
    allow_error_if(&enqueue->errors, view.host_access & forbidding, CL_INVALID_OPERATION);
    allow_error_if(&enqueue->errors, is_outside(span, view.span.size), CL_INVALID_VALUE);
}

static uint8_t *model_at(const Store *store, View view, Span span) {
    return is_outside(span, view.span.size) ? NULL : store->model + view.span.offset + span.offset;
}

static bool read_view(Caller *caller, Store *store, View view, Span span) {
    EnqueueArguments enqueue = plan_enqueue(caller, store, NULL, one_in(caller, 4));
    check_access(&enqueue, view, span, true, false);
    uint8_t *bytes = malloc(span.size);
    cl_int result =
        clEnqueueReadBuffer(enqueue.queue, view.handle, enqueue.blocks, span.offset, span.size, bytes, EVENTS(enqueue));
    return check_transfer(caller, &enqueue, result, bytes, model_at(store, view, span), span.size);
}

void make_buffer_store(Caller *caller, Store *store) {
    size_t size = random_size(caller);
    *store = (Store){.size = size, .model = random_bytes(caller, size)};
    void *host_memory = memcpy(malloc(size), store->model, size);
    cl_mem_flags flags = one_in(caller, 3) ? CL_MEM_USE_HOST_PTR : CL_MEM_COPY_HOST_PTR;
    store->handle = NEW(clCreateBuffer, context, flags, size, host_memory);
    shared.callbacks_due++;
    OK(clSetMemObjectDestructorCallback(store->handle, count_memory_callback, host_memory));
}

void retire_buffer_store(Caller *caller, Store *store) {
    Span whole = {0, store->size};
    while (!read_view(caller, store, (View){store->handle, whole, 0}, whole)) continue;
    OK(clReleaseMemObject(store->handle));
    forget_store(store);
}

STEP(replace_buffer, 3) {
    Store *store = any_store(caller, BUFFER);
    retire_buffer_store(caller, store);
    make_buffer_store(caller, store);
}

STEP(read_buffer, 8) {
    Store *store = any_store(caller, BUFFER);
    View view = open_view(caller, store);
    read_view(caller, store, view, random_span(caller, view.span.size, 1));
    OK(clReleaseMemObject(view.handle));
}

STEP(write_buffer, 6) {
    Store *store = any_store(caller, BUFFER);
    View view = open_view(caller, store);
    Span span = random_span(caller, view.span.size, 1);
    EnqueueArguments enqueue = plan_enqueue(caller, store, NULL, one_in(caller, 4));
    check_access(&enqueue, view, span, false, true);
    uint8_t *bytes = random_bytes(caller, span.size);
    cl_int result = clEnqueueWriteBuffer(enqueue.queue, view.handle, enqueue.blocks, span.offset, span.size, bytes,
                                         EVENTS(enqueue));
    if (check_transfer(caller, &enqueue, result, bytes, NULL, 0)) memcpy(model_at(store, view, span), bytes, span.size);
    OK(clReleaseMemObject(view.handle));
}

STEP(fill_buffer, 5) {
    Store *store = any_store(caller, BUFFER);
    View view = open_view(caller, store);
    size_t unit = one_in(caller, 10) ? 3 : 1 << random_below(caller, 8);
    Span span = random_span(caller, view.span.size, unit);
    EnqueueArguments enqueue = plan_enqueue(caller, store, NULL, false);
    check_access(&enqueue, view, span, false, false);
    allow_error_if(&enqueue.errors, unit == 3, CL_INVALID_VALUE);
    uint8_t *pattern = random_bytes(caller, unit);
    if (check_enqueue(
            caller, &enqueue,
            clEnqueueFillBuffer(enqueue.queue, view.handle, pattern, unit, span.offset, span.size, EVENTS(enqueue))))
        for (size_t i = 0; i < span.size; i += unit) memcpy(model_at(store, view, span) + i, pattern, unit);
    free(pattern);
    OK(clReleaseMemObject(view.handle));
}

STEP(copy_buffer, 6) {
    Store *source = any_store(caller, BUFFER), *target = any_store(caller, BUFFER);
    View from = open_view(caller, source), to = open_view(caller, target);
    Span read = random_span(caller, from.span.size < to.span.size ? from.span.size : to.span.size, 1);
    Span written = {random_below(caller, to.span.size + 2 - read.size), read.size};
    EnqueueArguments enqueue = plan_enqueue(caller, source, target, false);
    check_access(&enqueue, from, read, false, false);
    check_access(&enqueue, to, written, false, false);
    allow_error_if(&enqueue.errors,
                   source == target && overlap((Span){from.span.offset + read.offset, read.size},
                                               (Span){to.span.offset + written.offset, read.size}),
                   CL_MEM_COPY_OVERLAP);
    if (check_enqueue(caller, &enqueue,
                      clEnqueueCopyBuffer(enqueue.queue, from.handle, to.handle, read.offset, written.offset, read.size,
                                          EVENTS(enqueue))))
        memcpy(model_at(target, to, written), model_at(source, from, read), read.size);
    OK(clReleaseMemObject(from.handle));
    OK(clReleaseMemObject(to.handle));
}

typedef struct {
    size_t origin[3], row_pitch, slice_pitch;
} Layout;

static Layout random_layout(Caller *caller, const size_t region[3]) {
    Layout layout = {{random_below(caller, 8), random_below(caller, 4), random_below(caller, 2)},
                     region[0] + 8 + random_below(caller, 16),
                     0};
    layout.slice_pitch = layout.row_pitch * (region[1] + 4 + random_below(caller, 3));
    return layout;
}

static size_t row_start(const Layout *layout, size_t y, size_t z) {
    return layout->origin[0] + (layout->origin[1] + y) * layout->row_pitch +
           (layout->origin[2] + z) * layout->slice_pitch;
}

STEP(copy_rectangle, 4) {
    Store *source = any_store(caller, BUFFER), *target = another_store(caller, BUFFER, source);
    size_t region[] = {1 + random_below(caller, 40), 1 + random_below(caller, 6), 1 + random_below(caller, 3)};
    Layout from = random_layout(caller, region), to = random_layout(caller, region);
    EnqueueArguments enqueue = plan_enqueue(caller, source, target, false);
    allow_error_if(&enqueue.errors,
                   row_start(&from, region[1] - 1, region[2] - 1) + region[0] > source->size ||
                       row_start(&to, region[1] - 1, region[2] - 1) + region[0] > target->size,
                   CL_INVALID_VALUE);
    cl_int result =
        clEnqueueCopyBufferRect(enqueue.queue, source->handle, target->handle, from.origin, to.origin, region,
                                from.row_pitch, from.slice_pitch, to.row_pitch, to.slice_pitch, EVENTS(enqueue));
    if (!check_enqueue(caller, &enqueue, result)) return;
    for (size_t z = 0; z < region[2]; z++)
        for (size_t y = 0; y < region[1]; y++)
            memcpy(target->model + row_start(&to, y, z), source->model + row_start(&from, y, z), region[0]);
}

static void unmap(Caller *caller, Store *store, cl_mem handle, void *mapped) {
    assert_int_equal(INFO(cl_uint, clGetMemObjectInfo, handle, CL_MEM_MAP_COUNT), 1);
    EnqueueArguments enqueue;
    do enqueue = plan_enqueue(caller, store, NULL, false);
    while (!check_enqueue(caller, &enqueue, clEnqueueUnmapMemObject(enqueue.queue, handle, mapped, EVENTS(enqueue))));
    EXPECT(clEnqueueUnmapMemObject(enqueue.queue, handle, mapped, 0, NULL, NULL), CL_INVALID_VALUE);
}

STEP(map_buffer, 3) {
    Store *store = any_store(caller, BUFFER);
    View view = open_view(caller, store);
    Span span = random_span(caller, view.span.size, 1);
    bool writes = one_in(caller, 2);
    EnqueueArguments enqueue = plan_enqueue(caller, store, NULL, true);
    check_access(&enqueue, view, span, true, writes);
    cl_int result;
    uint8_t *mapped = clEnqueueMapBuffer(enqueue.queue, view.handle, CL_TRUE, CL_MAP_READ | (writes ? CL_MAP_WRITE : 0),
                                         span.offset, span.size, EVENTS(enqueue), &result);
    if (check_enqueue(caller, &enqueue, result)) {
        uint8_t *model = model_at(store, view, span);
        CHECK_STEP(caller, !memcmp(mapped, model, span.size), "the mapped bytes differ from the model");
        if (writes) mapped[span.size / 2] = model[span.size / 2] = random_below(caller, 256);
        unmap(caller, store, view.handle, mapped);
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
    Store *store = any_store(caller, BUFFER);
    Flip flip = {NULL, random_below(caller, store->size)};
    EnqueueArguments enqueue = plan_enqueue(caller, store, NULL, false);
    if (check_enqueue(caller, &enqueue,
                      clEnqueueNativeKernel(enqueue.queue, flip_byte, &flip, sizeof flip, 1, &store->handle,
                                            &(const void *){&flip.bytes}, EVENTS(enqueue))))
        flip_byte(&(Flip){store->model, flip.index});
}
