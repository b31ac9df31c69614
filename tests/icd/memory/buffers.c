// Tests buffers and sub-buffers: their creation, queries, placement in memory and lifetime.
#include "tests/harness/test.h"

#include <sys/mman.h>
#include <unistd.h>

enum { MEBIBYTE = 1 << 20 };

static cl_mem sub_buffer(cl_mem parent, cl_mem_flags flags, size_t origin, size_t size, cl_int status) {
    return CREATE_WITH_STATUS(status, clCreateSubBuffer, parent, flags, CL_BUFFER_CREATE_TYPE_REGION,
                              &(cl_buffer_region){origin, size});
}

static unsigned char *address_of(cl_mem buffer) {
    void *pointer = NEW(clEnqueueMapBuffer, queue, buffer, CL_TRUE, CL_MAP_READ, 0, 1, 0, NULL, NULL);
    OK(clEnqueueUnmapMemObject(queue, buffer, pointer, 0, NULL, NULL));
    return pointer;
}

TEST(creation_refuses_bad_arguments) {
    char bytes[16];
    static const cl_mem_flags contradictions[] = {CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY,
                                                  CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_NO_ACCESS,
                                                  CL_MEM_USE_HOST_PTR | CL_MEM_ALLOC_HOST_PTR,
                                                  CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR,
                                                  CL_MEM_SVM_FINE_GRAIN_BUFFER,
                                                  1ul << 40};
    for (size_t i = 0; i < COUNT(contradictions); i++)
        EXPECT_REFUSED(CL_INVALID_VALUE, clCreateBuffer, context, contradictions[i], 16, bytes);
    EXPECT_REFUSED(CL_INVALID_CONTEXT, clCreateBuffer, (cl_context)queue, 0, 16, NULL);
    EXPECT_REFUSED(CL_INVALID_HOST_PTR, clCreateBuffer, context, 0, 16, bytes);
    EXPECT_REFUSED(CL_INVALID_HOST_PTR, clCreateBuffer, context, CL_MEM_COPY_HOST_PTR, 16, NULL);
    EXPECT_REFUSED(CL_INVALID_PROPERTY, clCreateBufferWithProperties, context, (cl_mem_properties[]){1, 1, 0}, 0, 16,
                   NULL);
    EXPECT_REFUSED(CL_INVALID_BUFFER_SIZE, clCreateBuffer, context, 0, 0, NULL);
    EXPECT_REFUSED(CL_INVALID_BUFFER_SIZE, clCreateBuffer, context, 0,
                   DEVICE_INFO(cl_ulong, CL_DEVICE_MAX_MEM_ALLOC_SIZE) + 1, NULL);
    EXPECT_CONTAINS(last_error_reason(), "CL_DEVICE_MAX_MEM_ALLOC_SIZE");
}

TEST(an_empty_property_list_differs_from_none) {
    cl_mem with = NEW(clCreateBufferWithProperties, context, (cl_mem_properties[]){0}, 0, 16, NULL);
    cl_mem without = NEW(clCreateBufferWithProperties, context, NULL, 0, 16, NULL);
    size_t size = 1;
    assert_int_equal(INFO(cl_mem_properties, clGetMemObjectInfo, with, CL_MEM_PROPERTIES), 0);
    OK(clGetMemObjectInfo(without, CL_MEM_PROPERTIES, 0, NULL, &size));
    assert_int_equal(size, 0);
    OK(clReleaseMemObject(with));
    OK(clReleaseMemObject(without));
}

TEST(a_host_pointer_is_used_in_place_or_copied) {
    char text[] = "-weft", got[4];
    cl_mem used = NEW(clCreateBuffer, context, CL_MEM_USE_HOST_PTR, 4, text + 1);
    cl_mem copied = NEW(clCreateBuffer, context, CL_MEM_COPY_HOST_PTR, 4, text + 1);
    assert_ptr_equal(address_of(used), text + 1);
    assert_null(INFO(void *, clGetMemObjectInfo, copied, CL_MEM_HOST_PTR));
    OK(clEnqueueWriteBuffer(queue, used, CL_TRUE, 1, 3, "arp", 0, NULL, NULL));
    assert_string_equal(text, "-warp");
    read_buffer(copied, got, 4);
    assert_memory_equal(got, "weft", 4);
    OK(clReleaseMemObject(used));
    OK(clReleaseMemObject(copied));
}

TEST(large_buffers_are_aligned_and_start_in_different_cache_sets) {
    for (size_t size = MEBIBYTE / 4; size <= 4 * MEBIBYTE; size *= 16) {
        cl_mem buffers[8];
        uintptr_t starts[COUNT(buffers)];
        for (size_t i = 0; i < COUNT(buffers); i++) {
            buffers[i] = NEW(clCreateBuffer, context, 0, size, NULL);
            starts[i] = (uintptr_t)address_of(buffers[i]);
            assert_int_equal(starts[i] % (DEVICE_INFO(cl_uint, CL_DEVICE_MEM_BASE_ADDR_ALIGN) / 8), 0);
            for (size_t j = 0; j < i; j++) assert_int_not_equal(starts[i] % 4096, starts[j] % 4096);
        }
        for (size_t i = 0; i < COUNT(buffers); i++) OK(clReleaseMemObject(buffers[i]));
    }
}

TEST(the_largest_buffer_occupies_only_what_is_touched) {
    size_t size = DEVICE_INFO(cl_ulong, CL_DEVICE_MAX_MEM_ALLOC_SIZE), page = getpagesize(), resident = 0;
    cl_mem buffer = NEW(clCreateBuffer, context, 0, size, NULL);
    OK(clEnqueueWriteBuffer(queue, buffer, CL_TRUE, size - 1, 1, "x", 0, NULL, NULL));
    unsigned char *bytes = address_of(buffer), *pages = malloc(size / page);
    assert_int_equal(bytes[size - 1], 'x');
    assert_int_equal(mincore(bytes - (uintptr_t)bytes % page, size / page * page, pages), 0);
    for (size_t i = 0; i < size / page; i++) resident += (pages[i] & 1) * page;
    assert_in_range(resident, 0, 2 * MEBIBYTE);
    free(pages);
    OK(clReleaseMemObject(buffer));
}

TEST(a_sub_buffer_inherits_flags_and_shares_bytes) {
    char bytes[512] = {0};
    cl_mem_flags flags = CL_MEM_READ_ONLY | CL_MEM_HOST_WRITE_ONLY | CL_MEM_USE_HOST_PTR;
    cl_mem parent = NEW(clCreateBuffer, context, flags, sizeof bytes, bytes);
    cl_mem child = sub_buffer(parent, 0, 128, 64, CL_SUCCESS);
    assert_int_equal(INFO(cl_mem_flags, clGetMemObjectInfo, child, CL_MEM_FLAGS), flags);
    assert_int_equal(INFO(size_t, clGetMemObjectInfo, child, CL_MEM_OFFSET), 128);
    assert_int_equal(INFO(size_t, clGetMemObjectInfo, child, CL_MEM_SIZE), 64);
    assert_ptr_equal(INFO(void *, clGetMemObjectInfo, child, CL_MEM_HOST_PTR), bytes + 128);
    assert_ptr_equal(INFO(cl_mem, clGetMemObjectInfo, child, CL_MEM_ASSOCIATED_MEMOBJECT), parent);
    OK(clEnqueueWriteBuffer(queue, child, CL_TRUE, 63, 1, "x", 0, NULL, NULL));
    EXPECT_EACH(bytes, sizeof bytes, i == 191 ? 'x' : 0);
    OK(clReleaseMemObject(child));
    OK(clReleaseMemObject(parent));
}

TEST(a_sub_buffer_stays_within_its_parent) {
    cl_mem parent = NEW(clCreateBuffer, context, CL_MEM_READ_ONLY | CL_MEM_HOST_READ_ONLY, 512, NULL);
    cl_mem child = sub_buffer(parent, CL_MEM_HOST_NO_ACCESS, 0, 512, CL_SUCCESS);
    sub_buffer(child, 0, 0, 1, CL_INVALID_MEM_OBJECT);
    sub_buffer(parent, CL_MEM_READ_WRITE, 0, 1, CL_INVALID_VALUE);
    sub_buffer(parent, CL_MEM_HOST_WRITE_ONLY, 0, 1, CL_INVALID_VALUE);
    sub_buffer(parent, CL_MEM_ALLOC_HOST_PTR, 0, 1, CL_INVALID_VALUE);
    sub_buffer(parent, 0, 128, 385, CL_INVALID_VALUE);
    sub_buffer(parent, 0, -128ul, 256, CL_INVALID_VALUE);
    sub_buffer(parent, 0, 128, 0, CL_INVALID_BUFFER_SIZE);
    sub_buffer(parent, 0, 64, 1, CL_MISALIGNED_SUB_BUFFER_OFFSET);
    OK(clReleaseMemObject(child));
    OK(clReleaseMemObject(parent));
}

static char destructor_callbacks[4];

static void CL_CALLBACK note_destructor_call(cl_mem memory, void *letter) {
    (void)memory;
    destructor_callbacks[strlen(destructor_callbacks)] = *(const char *)letter;
}

TEST(destructors_run_in_reverse_once_nothing_needs_the_object) {
    cl_mem parent = NEW(clCreateBuffer, context, 0, 256, NULL), child = sub_buffer(parent, 0, 0, 16, CL_SUCCESS);
    EXPECT(clSetMemObjectDestructorCallback(parent, NULL, NULL), CL_INVALID_VALUE);
    OK(clSetMemObjectDestructorCallback(parent, note_destructor_call, "c"));
    OK(clSetMemObjectDestructorCallback(parent, note_destructor_call, "b"));
    OK(clSetMemObjectDestructorCallback(child, note_destructor_call, "a"));
    cl_event gate = NEW(clCreateUserEvent, context);
    OK(clEnqueueFillBuffer(queue, child, "x", 1, 0, 16, 1, &gate, NULL));
    OK(clReleaseMemObject(parent));
    OK(clReleaseMemObject(child));
    assert_string_equal(destructor_callbacks, "");
    OK(clSetUserEventStatus(gate, CL_COMPLETE));
    OK(clFinish(queue));
    assert_string_equal(destructor_callbacks, "abc");
    OK(clReleaseEvent(gate));
}
