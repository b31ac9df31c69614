// Tests that new memory objects hold zeros, and have padding on both sides that makes a small overrun harmless.
#include "tests/harness/process.h"

#include <unistd.h>

enum { PADDING = 16 << 10 };

// These sizes lie on both sides of each threshold at which the driver changes its way of allocating.
static const size_t sizes[] = {4,        100,    2048,          2052,    4096,   20000, (64 << 10) - 4,
                               64 << 10, 300000, (2 << 20) - 4, 2 << 20, 5 << 20};

// A memory object of any kind, with a pointer through which the host reaches its bytes.
typedef struct Memory {
    unsigned char *bytes;
    cl_mem handle;
} Memory;

typedef enum Kind { BUFFER, PINNED_BUFFER, IMAGE, SVM, ALIGNED_SVM, UNIFIED, KIND_COUNT } Kind;

static Memory make_memory(Kind kind, size_t size) {
    if (kind == SVM || kind == ALIGNED_SVM)
        return (Memory){clSVMAlloc(context, CL_MEM_READ_WRITE, size, kind == SVM ? 0 : 64 << 10), NULL};
    if (kind == UNIFIED) return (Memory){NEW(EXTENSION(clSharedMemAllocINTEL), context, device, NULL, size, 0), NULL};
    if (kind == IMAGE) {
        size_t height = 1;
        while (size / 4 / height > 8192 || size / 4 % height) height++;
        size_t region[] = {size / 4 / height, height, 1};
        cl_mem image = NEW(clCreateImage2D, context, 0, &(cl_image_format){CL_R, CL_FLOAT}, region[0], height, 0, NULL);
        return (Memory){NEW(clEnqueueMapImage, queue, image, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, (size_t[3]){0},
                            region, &(size_t){0}, NULL, 0, NULL, NULL),
                        image};
    }
    cl_mem buffer = NEW(clCreateBuffer, context, kind == BUFFER ? 0 : CL_MEM_ALLOC_HOST_PTR, size, NULL);
    return (Memory){NEW(clEnqueueMapBuffer, queue, buffer, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0, size, 0, NULL, NULL),
                    buffer};
}

static void release(Kind kind, Memory memory) {
    if (memory.handle)
        OK(clReleaseMemObject(memory.handle));
    else if (kind == UNIFIED)
        OK(EXTENSION(clMemFreeINTEL)(context, memory.bytes));
    else
        clSVMFree(context, memory.bytes);
}

static void expect_all(const unsigned char *bytes, size_t size, unsigned char value) {
    CHECK(bytes[0] == value && !memcmp(bytes, bytes + 1, size - 1), "not all of %zu bytes are %d", size, value);
}

// One size is a prime number of pixels, which no image can have.
static bool can_make(Kind kind, size_t size) { return kind != IMAGE || size != (2 << 20) - 4; }

TEST(new_memory_holds_zeros_whatever_was_there_before) {
    for (Kind kind = 0; kind < KIND_COUNT; kind++) {
        for (const size_t *size = sizes; size < sizes + COUNT(sizes); size++) {
            for (int round = 0; round < 4 && can_make(kind, *size); round++) {
                Memory memory = make_memory(kind, *size);
                expect_all(memory.bytes, *size, 0);
                memset(memory.bytes - PADDING, 0xff, *size + 2 * PADDING);
                release(kind, memory);
            }
        }
    }
}

TEST(padding_keeps_overruns_from_other_memory_and_from_the_heap) {
    enum { NEIGHBOURS = 5 };
    for (Kind kind = 0; kind < KIND_COUNT; kind++) {
        for (const size_t *size = sizes; size < sizes + COUNT(sizes); size++) {
            if (!can_make(kind, *size)) continue;
            Memory all[NEIGHBOURS];
            unsigned char *hosts[NEIGHBOURS];
            for (int i = 0; i < NEIGHBOURS; i++) {
                all[i] = make_memory(kind, *size);
                memset(all[i].bytes, 1, *size);
                hosts[i] = memset(malloc(*size), 2, *size);
            }
            for (int i = 0; i < NEIGHBOURS; i++) {
                memset(all[i].bytes - PADDING, 0xff, PADDING);
                memset(all[i].bytes + *size, 0xff, *size / 16 > PADDING ? *size / 16 : PADDING);
            }
            for (int i = 0; i < NEIGHBOURS; i++) {
                expect_all(all[i].bytes, *size, 1);
                expect_all(hosts[i], *size, 2);
                release(kind, all[i]);
                free(hosts[i]);
            }
        }
    }
}

// Enough buffers to fill several slabs.
TEST(a_global_size_may_be_rounded_up_to_the_local_size) {
    enum { BUFFERS = 200, GROUP = 1024 };
    cl_kernel kernel = kernel_for_test("kernel void k(global float4 *a, float x) { a[get_global_id(0)] = x; }", "");
    cl_mem buffers[BUFFERS];
    for (int n = 0; n < BUFFERS; n++) buffers[n] = release_later(make_buffer(sizeof(cl_float4), NULL));
    for (int n = BUFFERS; n--;) {
        ARG(kernel, 0, buffers[n]);
        ARG(kernel, 1, (float)n);
        launch(kernel, GROUP, GROUP);
    }
    for (int n = 0; n < BUFFERS; n++) {
        float got[4];
        read_buffer(buffers[n], got, sizeof got);
        EXPECT_EACH(got, COUNT(got), n);
    }
}

static size_t resident_kib(void) { return thread_status(getpid(), "VmRSS:", 10); }

PROCESS_TEST(padding_takes_no_memory_and_released_buffers_give_theirs_back) {
    enum { BUFFERS = 20000 };
    static cl_mem buffers[BUFFERS];
    start_opencl();
    size_t page_kib = (size_t)getpagesize() >> 10, before = resident_kib();
    for (int n = 0; n < BUFFERS; n++) buffers[n] = NEW(clCreateBuffer, context, 0, 256, NULL);
    size_t untouched = resident_kib();
    assert_in_range(untouched - before, 0, BUFFERS * 2);
    for (int n = 0; n < BUFFERS; n++)
        memset(NEW(clEnqueueMapBuffer, queue, buffers[n], CL_TRUE, CL_MAP_WRITE, 0, 256, 0, NULL, NULL), 1, 256);
    size_t touched = resident_kib();
    assert_in_range(touched - untouched, BUFFERS * page_kib / 2, BUFFERS * page_kib * 3 / 2);
    for (int n = 0; n < BUFFERS; n++) OK(clReleaseMemObject(buffers[n]));
    assert_in_range(resident_kib(), 0, touched - BUFFERS * page_kib / 2);
}

PROCESS_TEST(check_mode_reports_accesses_to_the_padding, "WEFTCL_CHECK=1") {
    start_opencl();
    for (int choice = 0; choice < 4 * 3; choice++) {
        size_t size = (size_t[]){100, 100000, 3 << 20}[choice / 4];
        Kind kind = choice & 1 ? SVM : BUFFER;
        Memory memory = make_memory(kind, size);
        if (memory.handle) OK(clEnqueueUnmapMemObject(queue, memory.handle, memory.bytes, 0, NULL, NULL));
        // Each fault is reported once for a kernel.
        cl_kernel fresh = build_kernel("kernel void k(global char *a, long i) { a[i] = 1; }", "");
        if (memory.handle)
            ARG(fresh, 0, memory.handle);
        else
            OK(clSetKernelArgSVMPointer(fresh, 0, memory.bytes));
        ARG(fresh, 1, choice & 2 ? (cl_long)size : -1);
        begin_capture(STDERR_FILENO);
        launch(fresh, 1, 1);
        char *report = end_capture();
        EXPECT_CONTAINS(report, "out of bounds");
        free(report);
        OK(clReleaseKernel(fresh));
        release(kind, memory);
    }
}
