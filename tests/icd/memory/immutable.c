// Tests cl_ext_immutable_memory_objects: neither a kernel nor a command may write such an object.
#include "tests/harness/test.h"

enum { ITEMS = 64, BYTES = ITEMS * sizeof(cl_int), IMMUTABLE = CL_MEM_IMMUTABLE_EXT | CL_MEM_COPY_HOST_PTR };

static cl_int numbers[ITEMS];
static const cl_image_format format = {CL_R, CL_SIGNED_INT32};
static const size_t origin[3] = {0}, region[3] = {ITEMS, 1, 1};

static cl_mem make_immutable(void) {
    for (int i = 0; i < ITEMS; i++) numbers[i] = i;
    return NEW(clCreateBuffer, context, IMMUTABLE, BYTES, numbers);
}

static cl_image_desc view_of(cl_mem buffer) {
    return (cl_image_desc){.image_type = CL_MEM_OBJECT_IMAGE1D_BUFFER, .image_width = ITEMS, .buffer = buffer};
}

TEST(kernels_read_them_and_cannot_be_given_them_to_write) {
    cl_mem buffer = make_immutable();
    cl_image_desc view = view_of(buffer);
    cl_mem image = NEW(clCreateImage, context, CL_MEM_IMMUTABLE_EXT, &format, &view, NULL);
    cl_kernel kernel = build_kernel(
        SOURCE(kernel void k(global int *out, const global int *a, constant int *b, read_only image1d_buffer_t c) {
            int i = get_global_id(0);
            out[i] = a[i] + b[i] + read_imagei(c, i).x;
        }),
        "");
    EXPECT(clSetKernelArg(kernel, 0, sizeof(cl_mem), &buffer), CL_INVALID_ARG_VALUE);
    ARG(kernel, 1, buffer), ARG(kernel, 2, buffer), ARG(kernel, 3, image);
    cl_int out[ITEMS];
    run_kernel(kernel, ITEMS, 0, out, BYTES);
    EXPECT_EACH(out, ITEMS, 3 * i);
    cl_kernel writer = build_kernel(
        SOURCE(kernel void k(write_only image1d_buffer_t a, read_write image1d_buffer_t b){}), "-cl-std=CL3.0");
    for (cl_uint i = 0; i < 2; i++) EXPECT(clSetKernelArg(writer, i, sizeof(cl_mem), &image), CL_INVALID_ARG_VALUE);
    OK(clReleaseKernel(writer));
    OK(clReleaseKernel(kernel));
    OK(clReleaseMemObject(image));
    OK(clReleaseMemObject(buffer));
}

TEST(no_command_writes_them) {
    cl_mem whole = make_immutable(), other = make_buffer(BYTES, NULL);
    cl_mem part =
        NEW(clCreateSubBuffer, whole, CL_MEM_READ_ONLY, CL_BUFFER_CREATE_TYPE_REGION, &(cl_buffer_region){0, BYTES});
    cl_image_desc view = view_of(whole);
    cl_mem image = NEW(clCreateImage, context, CL_MEM_IMMUTABLE_EXT, &format, &view, NULL);
    EXPECT(clEnqueueWriteBuffer(queue, part, CL_TRUE, 0, 4, numbers, 0, NULL, NULL), CL_INVALID_OPERATION);
    EXPECT(clEnqueueFillBuffer(queue, part, numbers, 4, 0, BYTES, 0, NULL, NULL), CL_INVALID_OPERATION);
    EXPECT(clEnqueueCopyBuffer(queue, other, whole, 0, 0, BYTES, 0, NULL, NULL), CL_INVALID_OPERATION);
    EXPECT(clEnqueueCopyBufferToImage(queue, other, image, 0, origin, region, 0, NULL, NULL), CL_INVALID_OPERATION);
    EXPECT(clEnqueueFillImage(queue, image, numbers, origin, region, 0, NULL, NULL), CL_INVALID_OPERATION);
    EXPECT_REFUSED(CL_INVALID_OPERATION, clEnqueueMapBuffer, queue, whole, CL_TRUE, CL_MAP_WRITE, 0, 4, 0, NULL, NULL);
    EXPECT_REFUSED(CL_INVALID_OPERATION, clEnqueueMapImage, queue, image, CL_TRUE, CL_MAP_WRITE, origin, region, NULL,
                   NULL, 0, NULL, NULL);
    OK(clEnqueueCopyBuffer(queue, part, other, 0, 0, BYTES, 0, NULL, NULL));
    cl_int content[ITEMS];
    read_buffer(other, content, BYTES);
    EXPECT_EACH(content, ITEMS, i);
    cl_mem objects[] = {image, part, whole, other};
    for (size_t i = 0; i < COUNT(objects); i++) OK(clReleaseMemObject(objects[i]));
}

TEST(refused_flags) {
    cl_mem buffer = make_immutable();
    cl_image_desc view = view_of(buffer);
    EXPECT_REFUSED(CL_INVALID_VALUE, clCreateBuffer, context, CL_MEM_IMMUTABLE_EXT, BYTES, NULL);
    EXPECT_REFUSED(CL_INVALID_VALUE, clCreateBuffer, context, IMMUTABLE | CL_MEM_READ_WRITE, BYTES, numbers);
    EXPECT_REFUSED(CL_INVALID_VALUE, clCreateBuffer, context, IMMUTABLE | CL_MEM_HOST_WRITE_ONLY, BYTES, numbers);
    EXPECT_REFUSED(CL_INVALID_VALUE, clCreateSubBuffer, buffer, CL_MEM_WRITE_ONLY, CL_BUFFER_CREATE_TYPE_REGION,
                   &(cl_buffer_region){0, 4});
    EXPECT_REFUSED(CL_INVALID_VALUE, clCreateImage, context, CL_MEM_READ_ONLY, &format, &view, NULL);
    assert_null(clSVMAlloc(context, CL_MEM_IMMUTABLE_EXT, BYTES, 0));
    OK(clReleaseMemObject(buffer));
}
