// Tests that offsets and sizes whose sum or product overflows are refused. tests/runtime/memory/transfers.c covers the
// plain transfers of buffers.
#include "tests/system/guest/harness/guest.h"

#define HALF (SIZE_MAX / 2 + 1)

enum { SIZE = 1024 };

// An offset and a size whose sum would be within SIZE if it wrapped.
static const size_t ranges[][2] = {{-128UL, 256}, {128, -128UL}, {HALF, HALF}};

static cl_command_buffer_khr make_recording(void) { return NEW(EXTENSION(clCreateCommandBufferKHR), 1, &queue, NULL); }

#define RECORD(function, ...) EXTENSION(function)(recording, NULL, NULL, __VA_ARGS__, 0, NULL, NULL, NULL)

TEST(in_sub_buffers_and_recorded_commands) {
    cl_mem a = make_buffer(SIZE, NULL), b = make_buffer(SIZE, NULL);
    cl_command_buffer_khr recording = make_recording();
    for (size_t i = 0; i < COUNT(ranges); i++) {
        size_t offset = ranges[i][0], size = ranges[i][1];
        const size_t origin[] = {offset, 0, 0}, region[] = {size, 1, 1};
        EXPECT_REFUSED(CL_INVALID_VALUE, clCreateSubBuffer, a, 0, CL_BUFFER_CREATE_TYPE_REGION,
                       &(cl_buffer_region){offset, size});
        EXPECT(RECORD(clCommandCopyBufferKHR, a, b, offset, offset, size), CL_INVALID_VALUE);
        EXPECT(RECORD(clCommandFillBufferKHR, a, "x", 1, offset, size), CL_INVALID_VALUE);
        EXPECT(RECORD(clCommandCopyBufferRectKHR, a, b, origin, origin, region, 0, 0, 0, 0), CL_INVALID_VALUE);
    }
    OK(EXTENSION(clReleaseCommandBufferKHR)(recording));
    OK(clReleaseMemObject(a));
    OK(clReleaseMemObject(b));
}

TEST(in_shared_and_unified_memory) {
    char *shared = clSVMAlloc(context, 0, SIZE, 0);
    char *unified = NEW(EXTENSION(clHostMemAllocINTEL), context, NULL, SIZE, 0);
    cl_command_buffer_khr recording = make_recording();
    const size_t sizes[] = {SIZE, HALF, -128UL};
    for (size_t i = 0; i < COUNT(sizes); i++) {
        size_t size = sizes[i];
        char *to = shared + 128, *from = unified + 128;
        EXPECT(clEnqueueSVMMemcpy(queue, CL_TRUE, to, from, size, 0, NULL, NULL), CL_INVALID_VALUE);
        EXPECT(clEnqueueSVMMemFill(queue, to, "x", 1, size, 0, NULL, NULL), CL_INVALID_VALUE);
        EXPECT(clEnqueueSVMMap(queue, CL_TRUE, CL_MAP_READ, to, size, 0, NULL, NULL), CL_INVALID_VALUE);
        EXPECT(clEnqueueSVMMigrateMem(queue, 1, (const void **)&to, &size, 0, 0, NULL, NULL), CL_INVALID_VALUE);
        EXPECT(EXTENSION(clEnqueueMemcpyINTEL)(queue, CL_TRUE, from, to, size, 0, NULL, NULL), CL_INVALID_VALUE);
        EXPECT(EXTENSION(clEnqueueMemFillINTEL)(queue, from, "x", 1, size, 0, NULL, NULL), CL_INVALID_VALUE);
        EXPECT(RECORD(clCommandSVMMemcpyKHR, to, from, size), CL_INVALID_VALUE);
        EXPECT(RECORD(clCommandSVMMemFillKHR, to, "x", 1, size), CL_INVALID_VALUE);
    }
    OK(EXTENSION(clReleaseCommandBufferKHR)(recording));
    OK(EXTENSION(clMemFreeINTEL)(context, unified));
    clSVMFree(context, shared);
}

TEST(in_allocations) {
    const size_t sizes[] = {DEVICE_INFO(cl_ulong, CL_DEVICE_MAX_MEM_ALLOC_SIZE) + 1, HALF, SIZE_MAX - 64, SIZE_MAX};
    for (size_t i = 0; i < COUNT(sizes); i++) {
        EXPECT_REFUSED(CL_INVALID_BUFFER_SIZE, clCreateBuffer, context, 0, sizes[i], NULL);
        EXPECT_REFUSED(CL_INVALID_BUFFER_SIZE, EXTENSION(clSharedMemAllocINTEL), context, NULL, NULL, sizes[i], 128);
        assert_null(clSVMAlloc(context, 0, sizes[i], 128));
    }
    EXPECT_REFUSED(CL_MEM_OBJECT_ALLOCATION_FAILURE, clCreatePipe, context, 0, 1 << 16, 1U << 31, NULL);
    EXPECT_REFUSED(CL_INVALID_PIPE_SIZE, clCreatePipe, context, 0, UINT32_MAX, UINT32_MAX, NULL);
    const cl_queue_properties on_device[] = {CL_QUEUE_PROPERTIES,
                                             CL_QUEUE_ON_DEVICE | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, CL_QUEUE_SIZE,
                                             (1UL << 32) + SIZE, 0};
    EXPECT_REFUSED(CL_INVALID_VALUE, clCreateCommandQueueWithProperties, context, device, on_device);
    EXPECT(clEnqueueNativeKernel(queue, free, &(char){0}, SIZE_MAX, 0, NULL, NULL, 0, NULL, NULL),
           CL_OUT_OF_HOST_MEMORY);
}

static const cl_image_format format = {CL_RGBA, CL_UNORM_INT8};

TEST(in_descriptions_of_images) {
    static char pixels[SIZE];
    static const struct {
        cl_image_desc description;
        cl_int code;
    } cases[] = {
        {{CL_MEM_OBJECT_IMAGE2D, (1UL << 32) + 1, .image_height = 1}, CL_INVALID_IMAGE_SIZE},
        {{CL_MEM_OBJECT_IMAGE1D_ARRAY, 1, .image_array_size = (1UL << 32) + 1}, CL_INVALID_IMAGE_SIZE},
        {{CL_MEM_OBJECT_IMAGE2D, 1, 2, .image_row_pitch = HALF + 4}, CL_MEM_OBJECT_ALLOCATION_FAILURE},
        {{CL_MEM_OBJECT_IMAGE3D, 1, 1, 2, .image_slice_pitch = HALF + 4}, CL_MEM_OBJECT_ALLOCATION_FAILURE},
    };
    for (size_t i = 0; i < COUNT(cases); i++)
        EXPECT_REFUSED(cases[i].code, clCreateImage, context, CL_MEM_USE_HOST_PTR, &format, &cases[i].description,
                       pixels);
    const cl_image_desc levels = {CL_MEM_OBJECT_IMAGE2D, 4, 4, .num_mip_levels = UINT32_MAX};
    EXPECT_REFUSED(CL_INVALID_IMAGE_DESCRIPTOR, clCreateImage, context, 0, &format, &levels, NULL);
}

TEST(in_transfers_of_images) {
    static char pixels[SIZE];
    const size_t zeros[3] = {0}, whole[] = {4, 4, 1};
    const cl_image_desc description = {CL_MEM_OBJECT_IMAGE2D, 4, 4, .num_mip_levels = 2};
    cl_mem image = NEW(clCreateImage, context, 0, &format, &description, NULL), buffer = make_buffer(SIZE, NULL);
    for (size_t i = 0; i < 2 * COUNT(ranges); i++) {
        size_t origin[3] = {0}, region[] = {1, 1, 1};
        origin[i % 2] = ranges[i / 2][0];
        region[i % 2] = ranges[i / 2][1];
        EXPECT(clEnqueueReadImage(queue, image, CL_TRUE, origin, region, 0, 0, pixels, 0, NULL, NULL),
               CL_INVALID_VALUE);
        EXPECT(clEnqueueFillImage(queue, image, pixels, origin, region, 0, NULL, NULL), CL_INVALID_VALUE);
    }
    EXPECT(clEnqueueReadImage(queue, image, CL_TRUE, zeros, whole, HALF, 0, pixels, 0, NULL, NULL), CL_INVALID_VALUE);
    EXPECT(clEnqueueCopyImageToBuffer(queue, image, buffer, zeros, whole, -32UL, 0, NULL, NULL), CL_INVALID_VALUE);
    EXPECT(clEnqueueCopyBufferToImage(queue, buffer, image, -32UL, zeros, whole, 0, NULL, NULL), CL_INVALID_VALUE);
    const size_t far_level[] = {0, 0, 1UL << 32};
    EXPECT(clEnqueueFillImage(queue, image, pixels, far_level, whole, 0, NULL, NULL), CL_INVALID_MIP_LEVEL);
    OK(clReleaseMemObject(buffer));
    OK(clReleaseMemObject(image));
}

TEST(in_grids) {
    static const struct {
        Range range;
        cl_int code;
    } cases[] = {
        {{{2, 1}, {1, 1}, {SIZE_MAX}}, CL_INVALID_GLOBAL_OFFSET},
        {{{1UL << 32, 1UL << 32}, {1, 1}, {0}}, CL_INVALID_GLOBAL_WORK_SIZE},
        {{{(1UL << 32) + 1, 1}, {(1UL << 32) + 1, 1}, {0}}, CL_INVALID_WORK_ITEM_SIZE},
    };
    cl_kernel kernel = build_kernel("kernel void k() {}", "");
    cl_command_buffer_khr recording = make_recording();
    for (size_t i = 0; i < COUNT(cases); i++) {
        const Range *range = &cases[i].range;
        EXPECT(try_launch(kernel, *range), cases[i].code);
        EXPECT(RECORD(clCommandNDRangeKernelKHR, kernel, 2, range->offset, range->global, range->local), cases[i].code);
    }
    OK(EXTENSION(clReleaseCommandBufferKHR)(recording));
    OK(clReleaseKernel(kernel));
}
