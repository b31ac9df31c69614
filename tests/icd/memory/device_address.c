// Tests cl_ext_buffer_device_address, which lets a kernel reach a buffer through its raw address.
#include "tests/harness/test.h"

enum { ITEMS = 256, BYTES = ITEMS * sizeof(cl_int) };

#define HAS_ADDRESS(value) ((cl_mem_properties[]){CL_MEM_DEVICE_PRIVATE_ADDRESS_EXT, value, 0})

static cl_mem make_addressed(void) {
    return NEW(clCreateBufferWithProperties, context, HAS_ADDRESS(CL_TRUE), 0, BYTES, NULL);
}

static cl_ulong address_of(cl_mem buffer) {
    return INFO(cl_ulong, clGetMemObjectInfo, buffer, CL_MEM_DEVICE_ADDRESS_EXT);
}

static void expect_all(cl_mem buffer, cl_int value) {
    cl_int content[ITEMS];
    read_buffer(buffer, content, BYTES);
    EXPECT_EACH(content, ITEMS, value);
}

TEST(an_address_as_an_argument_may_be_another_arguments_memory) {
    cl_kernel kernel = build_kernel(SOURCE(kernel void k(global int *a, global int *b) {
                                        int i = get_global_id(0);
                                        a[i] = 1;
                                        b[i - 8] = 2;
                                        a[i] += 10;
                                    }),
                                    "");
    cl_mem a = make_addressed(), b = make_addressed();
    ARG(kernel, 0, a);
    OK(EXTENSION(clSetKernelArgDevicePointerEXT)(kernel, 1, address_of(b) + 32));
    launch(kernel, ITEMS, 0);
    expect_all(a, 11), expect_all(b, 2);
    OK(EXTENSION(clSetKernelArgDevicePointerEXT)(kernel, 1, address_of(a) + 32));
    launch(kernel, ITEMS, 0);
    expect_all(a, 12);
    OK(clReleaseKernel(kernel));
    OK(clReleaseMemObject(a));
    OK(clReleaseMemObject(b));
}

// A buffer that is an argument needs no execution information, however the kernel comes by its address.
TEST(an_address_in_memory_or_in_an_integer) {
    cl_kernel kernel = build_kernel(
        SOURCE(
            typedef struct { global int *p; } Link; kernel void k(global int *a, global void *links, ulong address) {
                int i = get_global_id(0);
                a[i] = 1;
                ((global Link *)links)->p[i] += 2;
                a[i] *= 10;
                ((global int *)address)[i] += 4;
                a[i] *= 10;
            }),
        "");
    cl_mem a = make_addressed(), b = make_addressed();
    cl_ulong address = address_of(a);
    cl_mem links = make_buffer(sizeof address, &address);
    ARG(kernel, 0, a), ARG(kernel, 1, links), ARG(kernel, 2, address);
    launch(kernel, ITEMS, 0);
    expect_all(a, 340);

    address = address_of(b);
    OK(clEnqueueFillBuffer(queue, b, &(cl_int){5}, 4, 0, BYTES, 0, NULL, NULL));
    OK(clSetKernelExecInfo(kernel, CL_KERNEL_EXEC_INFO_DEVICE_PTRS_EXT, sizeof address, &address));
    ARG(kernel, 2, address);
    launch(kernel, ITEMS, 0);
    expect_all(a, 300), expect_all(b, 9);
    OK(clReleaseKernel(kernel));
    OK(clReleaseMemObject(links));
    OK(clReleaseMemObject(a));
    OK(clReleaseMemObject(b));
}

TEST(queries) {
    cl_mem a = make_addressed();
    cl_mem part = NEW(clCreateSubBuffer, a, 0, CL_BUFFER_CREATE_TYPE_REGION, &(cl_buffer_region){128, 64});
    assert_int_equal(address_of(part), address_of(a) + 128);
    cl_mem_properties properties[3];
    OK(clGetMemObjectInfo(a, CL_MEM_PROPERTIES, sizeof properties, properties, NULL));
    assert_memory_equal(properties, HAS_ADDRESS(CL_TRUE), sizeof properties);

    void *svm = clSVMAlloc(context, 0, BYTES, 0);
    cl_mem over_svm = NEW(clCreateBufferWithProperties, context, HAS_ADDRESS(CL_TRUE), CL_MEM_USE_HOST_PTR, BYTES, svm);
    assert_int_equal(address_of(over_svm), (uintptr_t)svm);
    OK(clReleaseMemObject(over_svm));
    clSVMFree(context, svm);
    clSVMFree(context, (void *)address_of(a));
    EXPECT_CONTAINS(last_error_reason(), "did not come from clSVMAlloc");
    OK(clReleaseMemObject(part));
    OK(clReleaseMemObject(a));
}

TEST(refusals) {
    cl_mem plain = NEW(clCreateBufferWithProperties, context, HAS_ADDRESS(CL_FALSE), 0, BYTES, NULL);
    EXPECT(clGetMemObjectInfo(plain, CL_MEM_DEVICE_ADDRESS_EXT, 0, NULL, NULL), CL_INVALID_OPERATION);
    EXPECT_REFUSED(CL_INVALID_PROPERTY, clCreateBufferWithProperties, context, HAS_ADDRESS(2), 0, BYTES, NULL);
    cl_image_desc description = {.image_type = CL_MEM_OBJECT_IMAGE1D, .image_width = 8};
    EXPECT_REFUSED(CL_INVALID_PROPERTY, clCreateImageWithProperties, context, HAS_ADDRESS(CL_TRUE), 0,
                   &(cl_image_format){CL_R, CL_FLOAT}, &description, NULL);
    cl_kernel kernel = build_kernel(SOURCE(kernel void k(int n, local int *l, constant int *c){}), "");
    for (cl_uint i = 0; i <= 3; i++)
        EXPECT(EXTENSION(clSetKernelArgDevicePointerEXT)(kernel, i, 0), CL_INVALID_ARG_INDEX);
    EXPECT(EXTENSION(clSetKernelArgDevicePointerEXT)(NULL, 0, 0), CL_INVALID_KERNEL);
    OK(clReleaseKernel(kernel));
    OK(clReleaseMemObject(plain));
}
