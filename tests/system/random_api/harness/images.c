// The random API test's steps on images, which have two dimensions and four bytes a pixel.
#include "tests/system/random_api/harness/caller.h"

enum { PIXEL = 4 };

typedef struct {
    size_t origin[3], region[3];
    bool is_outside;
} Window;

static size_t height_of(const Store *image) { return image->size / PIXEL / image->width; }

static size_t size_of(const Window *window) { return window->region[0] * window->region[1] * PIXEL; }

static Window random_window(Walker *walker, const Store *image) {
    Span x = random_span(walker, image->width, 1), y = random_span(walker, height_of(image), 1);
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

static bool read_window(Walker *walker, Store *image, Window window) {
    Order order = plan(walker, image, NULL, one_in(walker, 4));
    fault_if(&order.faults, window.is_outside, CL_INVALID_VALUE);
    uint8_t *bytes = malloc(size_of(&window)), *model = malloc(size_of(&window));
    if (!window.is_outside) gather(model, image, &window);
    cl_int result = clEnqueueReadImage(order.queue, image->handle, order.blocks, window.origin, window.region, 0, 0,
                                       bytes, EVENTS(order));
    bool is_read = conclude_transfer(walker, &order, result, bytes, model, size_of(&window));
    free(model);
    return is_read;
}

void make_image_store(Walker *walker, Store *store) {
    size_t width = 1 + below(walker, 70), height = 1 + below(walker, 20), size = width * height * PIXEL;
    *store = (Store){.size = size, .width = width, .model = random_bytes(walker, size)};
    store->handle = NEW(clCreateImage2D, context, CL_MEM_COPY_HOST_PTR, &(cl_image_format){CL_RGBA, CL_UNSIGNED_INT8},
                        width, height, 0, store->model);
    commons.callbacks_due++;
    OK(clSetMemObjectDestructorCallback(store->handle, count_memory_callback, NULL));
}

void retire_image_store(Walker *walker, Store *store) {
    while (!read_window(walker, store, (Window){.region = {store->width, height_of(store), 1}})) continue;
    OK(clReleaseMemObject(store->handle));
    forget_store(store);
}

STEP(replace_image, 1) {
    Store *image = any_store(walker, IMAGE);
    retire_image_store(walker, image);
    make_image_store(walker, image);
}

STEP(read_image, 3) {
    Store *image = any_store(walker, IMAGE);
    read_window(walker, image, random_window(walker, image));
}

STEP(fill_image, 2) {
    Store *image = any_store(walker, IMAGE);
    Window window = random_window(walker, image);
    uint8_t *pixel = random_bytes(walker, PIXEL);
    cl_uint colour[] = {pixel[0], pixel[1], pixel[2], pixel[3]};
    Order order = plan(walker, image, NULL, false);
    fault_if(&order.faults, window.is_outside, CL_INVALID_VALUE);
    if (conclude(walker, &order,
                 clEnqueueFillImage(order.queue, image->handle, colour, window.origin, window.region, EVENTS(order))))
        scatter(pixel, 0, image, &window);
    free(pixel);
}

STEP(copy_between_image_and_buffer, 4) {
    Store *image = any_store(walker, IMAGE), *buffer = any_store(walker, BUFFER);
    Window window = random_window(walker, image);
    Span span = {below(walker, 64), size_of(&window)};
    Order order = plan(walker, image, buffer, false);
    fault_if(&order.faults, window.is_outside || is_outside(span, buffer->size), CL_INVALID_VALUE);
    if (one_in(walker, 2)) {
        if (conclude(walker, &order,
                     clEnqueueCopyImageToBuffer(order.queue, image->handle, buffer->handle, window.origin,
                                                window.region, span.offset, EVENTS(order))))
            gather(buffer->model + span.offset, image, &window);
    } else if (conclude(walker, &order,
                        clEnqueueCopyBufferToImage(order.queue, buffer->handle, image->handle, span.offset,
                                                   window.origin, window.region, EVENTS(order)))) {
        scatter(buffer->model + span.offset, PIXEL, image, &window);
    }
}

STEP(invert_image, 3) {
    Store *image = any_store(walker, IMAGE);
    Window window = random_window(walker, image);
    cl_kernel kernel = NEW(clCreateKernel, commons.program, "invert");
    EXPECT(clSetKernelArg(kernel, 0, sizeof(cl_mem), &commons.tally), CL_INVALID_MEM_OBJECT);
    set_store_argument(kernel, 0, image);
    if (!window.is_outside) {
        Order order = plan(walker, image, NULL, false);
        if (conclude(walker, &order,
                     clEnqueueNDRangeKernel(order.queue, kernel, 2, window.origin, window.region, NULL, EVENTS(order))))
            for (size_t i = 0; i < size_of(&window); i++) pixel_at(image, &window, i / PIXEL)[i % PIXEL] ^= 0xff;
    }
    OK(clReleaseKernel(kernel));
}
