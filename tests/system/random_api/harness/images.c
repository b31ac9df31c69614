// The random API test's steps on images, which have two dimensions and four bytes a pixel.
#include "tests/system/random_api/harness/caller.h"

enum { PIXEL = 4 };

typedef struct {
    size_t origin[3], region[3];
    bool is_outside;
} Window;

static size_t height_of(const Store *image) { return image->size / PIXEL / image->width; }

static size_t size_of(const Window *window) { return window->region[0] * window->region[1] * PIXEL; }

static Window random_window(Caller *caller, const Store *image) {
    Span x = random_span(caller, image->width, 1), y = random_span(caller, height_of(image), 1);
    return (Window){
        {x.offset, y.offset, 0}, {x.size, y.size, 1}, is_outside(x, image->width) || is_outside(y, height_of(image))};
}

// The model of the window's nth pixel, counted along rows.
static uint8_t *pixel_at(const Store *image, const Window *window, size_t n) {
    size_t x = window->origin[0] + n % window->region[0], y = window->origin[1] + n / window->region[0];
    return image->model + (y * image->width + x) * PIXEL;
}

static void gather(uint8_t *to, const Store *image, const Window *window) {
    for (size_t i = 0; i < size_of(window); i += PIXEL) memcpy(to + i, pixel_at(image, window, i / PIXEL), PIXEL);
}

static void scatter(const uint8_t *from, size_t stride, const Store *image, const Window *window) {
    for (size_t i = 0; i < size_of(window) / PIXEL; i++) memcpy(pixel_at(image, window, i), from + i * stride, PIXEL);
}

static bool read_window(Caller *caller, Store *image, Window window) {
    EnqueueArguments enqueue = plan_enqueue(caller, image, NULL, one_in(caller, 4));
    allow_error_if(&enqueue.errors, window.is_outside, CL_INVALID_VALUE);
    uint8_t *bytes = malloc(size_of(&window)), *model = malloc(size_of(&window));
    if (!window.is_outside) gather(model, image, &window);
    cl_int result = clEnqueueReadImage(enqueue.queue, image->handle, enqueue.blocks, window.origin, window.region, 0, 0,
                                       bytes, EVENTS(enqueue));
    bool is_read = check_transfer(caller, &enqueue, result, bytes, model, size_of(&window));
    free(model);
    return is_read;
}

void make_image_store(Caller *caller, Store *store) {
    size_t width = 1 + random_below(caller, 70), height = 1 + random_below(caller, 20), size = width * height * PIXEL;
    *store = (Store){.size = size, .width = width, .model = random_bytes(caller, size)};
    store->handle = NEW(clCreateImage2D, context, CL_MEM_COPY_HOST_PTR, &(cl_image_format){CL_RGBA, CL_UNSIGNED_INT8},
                        width, height, 0, store->model);
    shared.callbacks_due++;
    OK(clSetMemObjectDestructorCallback(store->handle, count_memory_callback, NULL));
}

void retire_image_store(Caller *caller, Store *store) {
    while (!read_window(caller, store, (Window){.region = {store->width, height_of(store), 1}})) continue;
    OK(clReleaseMemObject(store->handle));
    forget_store(store);
}

STEP(replace_image, 1) {
    Store *image = any_store(caller, IMAGE);
    retire_image_store(caller, image);
    make_image_store(caller, image);
}

STEP(read_image, 3) {
    Store *image = any_store(caller, IMAGE);
    read_window(caller, image, random_window(caller, image));
}

STEP(fill_image, 2) {
    Store *image = any_store(caller, IMAGE);
    Window window = random_window(caller, image);
    uint8_t *pixel = random_bytes(caller, PIXEL);
    cl_uint colour[] = {pixel[0], pixel[1], pixel[2], pixel[3]};
    EnqueueArguments enqueue = plan_enqueue(caller, image, NULL, false);
    allow_error_if(&enqueue.errors, window.is_outside, CL_INVALID_VALUE);
    if (check_enqueue(
            caller, &enqueue,
            clEnqueueFillImage(enqueue.queue, image->handle, colour, window.origin, window.region, EVENTS(enqueue))))
        scatter(pixel, 0, image, &window);
    free(pixel);
}

STEP(copy_between_image_and_buffer, 4) {
    Store *image = any_store(caller, IMAGE), *buffer = any_store(caller, BUFFER);
    Window window = random_window(caller, image);
    Span span = {random_below(caller, 64), size_of(&window)};
    EnqueueArguments enqueue = plan_enqueue(caller, image, buffer, false);
    allow_error_if(&enqueue.errors, window.is_outside || is_outside(span, buffer->size), CL_INVALID_VALUE);
    if (one_in(caller, 2)) {
        if (check_enqueue(caller, &enqueue,
                          clEnqueueCopyImageToBuffer(enqueue.queue, image->handle, buffer->handle, window.origin,
                                                     window.region, span.offset, EVENTS(enqueue))))
            gather(buffer->model + span.offset, image, &window);
    } else if (check_enqueue(caller, &enqueue,
                             clEnqueueCopyBufferToImage(enqueue.queue, buffer->handle, image->handle, span.offset,
                                                        window.origin, window.region, EVENTS(enqueue)))) {
        scatter(buffer->model + span.offset, PIXEL, image, &window);
    }
}

STEP(invert_image, 3) {
    Store *image = any_store(caller, IMAGE);
    Window window = random_window(caller, image);
    cl_kernel kernel = NEW(clCreateKernel, shared.program, "invert");
    EXPECT(clSetKernelArg(kernel, 0, sizeof(cl_mem), &shared.tally), CL_INVALID_MEM_OBJECT);
    set_store_argument(kernel, 0, image);
    if (!window.is_outside) {
        EnqueueArguments enqueue = plan_enqueue(caller, image, NULL, false);
        if (check_enqueue(
                caller, &enqueue,
                clEnqueueNDRangeKernel(enqueue.queue, kernel, 2, window.origin, window.region, NULL, EVENTS(enqueue))))
            for (size_t i = 0; i < size_of(&window); i++) pixel_at(image, &window, i / PIXEL)[i % PIXEL] ^= 0xff;
    }
    OK(clReleaseKernel(kernel));
}
