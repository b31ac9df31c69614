// Tests cl_intel_unified_shared_memory: its three kinds of allocation, their commands and queries, and which commands a
// blocking free waits for.
#include "tests/harness/test.h"

#include <pthread.h>
#include <unistd.h>

enum { ITEMS = 256, BYTES = ITEMS * sizeof(cl_int) };

#define FLAGS(flags) ((cl_mem_properties_intel[]){CL_MEM_ALLOC_FLAGS_INTEL, flags, 0})
#define ALLOCATION_INFO(type, pointer, name)                                                                           \
    INFO(type, EXTENSION(clGetMemAllocInfoINTEL), context, pointer, CL_MEM_ALLOC_##name##_INTEL)

static void *allocate_shared(size_t size) {
    return NEW(EXTENSION(clSharedMemAllocINTEL), context, device, NULL, size, 0);
}

static void free_unified(void *pointer) { OK(EXTENSION(clMemFreeINTEL)(context, pointer)); }

static void set_pointer(cl_kernel kernel, cl_uint index, const void *pointer) {
    OK(EXTENSION(clSetKernelArgMemPointerINTEL)(kernel, index, pointer));
}

static void expect_command(cl_event event, cl_command_type type) {
    OK(clWaitForEvents(1, &event));
    assert_int_equal(INFO(cl_command_type, clGetEventInfo, event, CL_EVENT_COMMAND_TYPE), type);
    OK(clReleaseEvent(event));
}

TEST(three_kinds_through_fills_copies_and_a_kernel) {
    cl_int *host = NEW(EXTENSION(clHostMemAllocINTEL), context, NULL, BYTES, 0);
    cl_int *on_device = NEW(EXTENSION(clDeviceMemAllocINTEL), context, device, NULL, BYTES, 0);
    cl_int *shared = allocate_shared(BYTES), result[ITEMS];
    for (int i = 0; i < ITEMS; i++) host[i] = i;
    cl_event event;
    OK(EXTENSION(clEnqueueMemFillINTEL)(queue, on_device, &(cl_int){1000}, 4, BYTES, 0, NULL, &event));
    expect_command(event, CL_COMMAND_MEMFILL_INTEL);
    OK(EXTENSION(clEnqueueMemsetINTEL)(queue, shared, 0x1ff, BYTES, 0, NULL, NULL));
    OK(EXTENSION(clEnqueueMigrateMemINTEL)(queue, shared, BYTES, 0, 0, NULL, &event));
    expect_command(event, CL_COMMAND_MIGRATEMEM_INTEL);
    OK(EXTENSION(clEnqueueMemAdviseINTEL)(queue, shared, BYTES, 0x4208, 0, NULL, &event));
    expect_command(event, CL_COMMAND_MEMADVISE_INTEL);

    cl_kernel kernel = build_kernel(SOURCE(kernel void k(global int *a, constant int *b, global int *end) {
                                        int i = get_global_id(0);
                                        a[i] += b[i] + end[-1 - i];
                                    }),
                                    "");
    set_pointer(kernel, 0, shared), set_pointer(kernel, 1, on_device), set_pointer(kernel, 2, host + ITEMS - 1);
    launch(kernel, ITEMS - 1, 0);
    OK(EXTENSION(clEnqueueMemcpyINTEL)(queue, CL_TRUE, result, shared, BYTES, 0, NULL, &event));
    expect_command(event, CL_COMMAND_MEMCPY_INTEL);
    EXPECT_EACH(result, ITEMS, i == ITEMS - 1 ? -1 : -1 + 1000 + ITEMS - 2 - (int)i);
    OK(clReleaseKernel(kernel));
    free_unified(host), free_unified(on_device), free_unified(shared);
}

TEST(pointers_into_one_allocation_may_be_the_same_memory) {
    cl_kernel kernel = build_kernel(SOURCE(kernel void k(global int *a, global int *b, int shift) {
                                        int i = get_global_id(0);
                                        a[i] = 1;
                                        b[i - shift] = 2;
                                        a[i] += 10;
                                    }),
                                    "");
    cl_int *a = allocate_shared(BYTES), *b = allocate_shared(BYTES);
    cl_mem over_a = NEW(clCreateBuffer, context, CL_MEM_USE_HOST_PTR, BYTES, a);
    set_pointer(kernel, 0, a), set_pointer(kernel, 1, b + 100), ARG(kernel, 2, 100);
    launch(kernel, ITEMS, 0);
    EXPECT_EACH(a, ITEMS, 11);
    EXPECT_EACH(b, ITEMS, 2);
    // The second pointer lies inside the allocation, and then just past it, where there is no allocation.
    for (int shift = 100; shift <= ITEMS; shift += ITEMS - 100) {
        set_pointer(kernel, 0, a), set_pointer(kernel, 1, a + shift), ARG(kernel, 2, shift);
        launch(kernel, ITEMS, 0);
        EXPECT_EACH(a, ITEMS, 12);
        ARG(kernel, 0, over_a);
        launch(kernel, ITEMS, 0);
        EXPECT_EACH(a, ITEMS, 12);
    }
    assert_false(INFO(cl_bool, clGetMemObjectInfo, over_a, CL_MEM_USES_SVM_POINTER));
    OK(clReleaseMemObject(over_a));
    OK(clReleaseKernel(kernel));
    free_unified(a), free_unified(b);
}

// Only the touched pages take up memory.
TEST(offsets_past_32_bits_in_a_large_allocation) {
    const size_t far = (size_t)1 << 31;
    skip_unless(DEVICE_INFO(cl_ulong, CL_DEVICE_MAX_MEM_ALLOC_SIZE) >= far + ITEMS);
    cl_uchar *bytes = allocate_shared(far + ITEMS);
    cl_kernel kernel = build_kernel(SOURCE(kernel void k(global uchar * a, uint first) {
                                        uint i = get_global_id(0);
                                        if (i % 3) a[first + i] = i;
                                    }),
                                    "");
    set_pointer(kernel, 0, bytes), ARG(kernel, 1, (cl_uint)far);
    memset(bytes + far, 0, ITEMS);
    launch(kernel, ITEMS, 0);
    EXPECT_EACH(bytes + far, ITEMS, i % 3 ? i : 0);
    OK(clReleaseKernel(kernel));
    free_unified(bytes);
}

TEST(queries) {
    cl_mem_alloc_flags_intel flags = CL_MEM_ALLOC_WRITE_COMBINED_INTEL | CL_MEM_ALLOC_INITIAL_PLACEMENT_HOST_INTEL;
    char *shared = NEW(EXTENSION(clSharedMemAllocINTEL), context, device, FLAGS(flags), 100, 4096);
    assert_int_equal((uintptr_t)shared % 4096, 0);
    assert_int_equal(ALLOCATION_INFO(cl_uint, shared + 99, TYPE), CL_MEM_TYPE_SHARED_INTEL);
    assert_ptr_equal(ALLOCATION_INFO(void *, shared + 99, BASE_PTR), shared);
    assert_int_equal(ALLOCATION_INFO(size_t, shared + 99, SIZE), 100);
    assert_ptr_equal(ALLOCATION_INFO(cl_device_id, shared, DEVICE), device);
    assert_int_equal(ALLOCATION_INFO(cl_bitfield, shared, FLAGS), flags);
    EXPECT(EXTENSION(clGetMemAllocInfoINTEL)(context, shared, CL_MEM_SIZE, 0, NULL, NULL), CL_INVALID_VALUE);

    cl_context other = NEW(clCreateContext, NULL, 1, &device, NULL, NULL);
    void *foreign = NEW(EXTENSION(clHostMemAllocINTEL), other, NULL, 8, 0), *svm = clSVMAlloc(context, 0, 8, 0);
    const void *unknown[] = {NULL, shared + 100, foreign, svm, &flags};
    for (size_t i = 0; i < COUNT(unknown); i++) {
        assert_int_equal(ALLOCATION_INFO(cl_uint, unknown[i], TYPE), CL_MEM_TYPE_UNKNOWN_INTEL);
        assert_null(ALLOCATION_INFO(void *, unknown[i], BASE_PTR));
        assert_int_equal(ALLOCATION_INFO(size_t, unknown[i], SIZE), 0);
        EXPECT(EXTENSION(clMemFreeINTEL)(context, (void *)unknown[i]), unknown[i] ? CL_INVALID_VALUE : CL_SUCCESS);
    }
    clSVMFree(context, shared);
    EXPECT_CONTAINS(last_error_reason(), "did not come from clSVMAlloc");
    EXPECT(EXTENSION(clMemBlockingFreeINTEL)(context, shared + 1), CL_INVALID_VALUE);
    free_unified(shared);
    EXPECT(EXTENSION(clMemFreeINTEL)(context, shared), CL_INVALID_VALUE);
    clSVMFree(context, svm);
    OK(EXTENSION(clMemFreeINTEL)(other, foreign));
    OK(clReleaseContext(other));
}

TEST(many_allocations_are_each_found) {
    enum { MANY = 3000 };
    static char *pointers[MANY];
    for (uint32_t round = 0; round < 10 * MANY; round++) {
        uint32_t slot = noise(round) % MANY;
        if (pointers[slot]) assert_ptr_equal(ALLOCATION_INFO(void *, pointers[slot] + slot, BASE_PTR), pointers[slot]);
        free_unified(pointers[slot]);
        pointers[slot] = allocate_shared(slot + 1);
    }
    for (size_t slot = 0; slot < MANY; slot++) free_unified(pointers[slot]);
}

TEST(refused_allocations) {
    __auto_type host = EXTENSION(clHostMemAllocINTEL);
    __auto_type on_device = EXTENSION(clDeviceMemAllocINTEL);
    __auto_type shared = EXTENSION(clSharedMemAllocINTEL);
    const cl_bitfield near = CL_MEM_ALLOC_INITIAL_PLACEMENT_HOST_INTEL,
                      far = CL_MEM_ALLOC_INITIAL_PLACEMENT_DEVICE_INTEL;
    EXPECT_REFUSED(CL_INVALID_CONTEXT, host, NULL, NULL, 8, 0);
    EXPECT_REFUSED(CL_INVALID_BUFFER_SIZE, host, context, NULL, 0, 0);
    EXPECT_REFUSED(CL_INVALID_BUFFER_SIZE, host, context, NULL, SIZE_MAX, 0);
    EXPECT_REFUSED(CL_INVALID_VALUE, host, context, NULL, 8, 24);
    EXPECT_REFUSED(CL_INVALID_PROPERTY, host, context, (cl_properties[]){CL_MEM_FLAGS, 1, 0}, 8, 0);
    EXPECT_REFUSED(CL_INVALID_PROPERTY, host, context, FLAGS(near), 8, 0);
    EXPECT_REFUSED(CL_INVALID_PROPERTY, on_device, context, device, FLAGS(far), 8, 0);
    EXPECT_REFUSED(CL_INVALID_PROPERTY, shared, context, NULL, FLAGS(near | far), 8, 0);
    EXPECT_REFUSED(CL_INVALID_DEVICE, on_device, context, NULL, NULL, 8, 0);
    EXPECT_REFUSED(CL_INVALID_DEVICE, shared, context, (cl_device_id)queue, NULL, 8, 0);
}

TEST(refused_commands_and_arguments) {
    __auto_type fill = EXTENSION(clEnqueueMemFillINTEL);
    __auto_type copy = EXTENSION(clEnqueueMemcpyINTEL);
    char *a = allocate_shared(64), ordinary[128] = {0};
    EXPECT(fill(NULL, a, ordinary, 4, 8, 0, NULL, NULL), CL_INVALID_COMMAND_QUEUE);
    EXPECT(fill(queue, a + 1, ordinary, 4, 8, 0, NULL, NULL), CL_INVALID_VALUE);
    EXPECT(fill(queue, a, ordinary, 3, 9, 0, NULL, NULL), CL_INVALID_VALUE);
    EXPECT(fill(queue, a + 60, ordinary, 4, 8, 0, NULL, NULL), CL_INVALID_VALUE);
    EXPECT(copy(queue, CL_TRUE, NULL, a, 8, 0, NULL, NULL), CL_INVALID_VALUE);
    EXPECT(copy(queue, CL_TRUE, ordinary, a, 65, 0, NULL, NULL), CL_INVALID_VALUE);
    EXPECT(copy(queue, CL_TRUE, a, a + 4, 8, 0, NULL, NULL), CL_MEM_COPY_OVERLAP);
    EXPECT(EXTENSION(clEnqueueMigrateMemINTEL)(queue, a, 8, 8, 0, NULL, NULL), CL_INVALID_VALUE);

    cl_kernel kernel = build_kernel(SOURCE(kernel void k(int n){}), "");
    EXPECT(EXTENSION(clSetKernelArgMemPointerINTEL)(kernel, 0, a), CL_INVALID_ARG_VALUE);
    EXPECT(EXTENSION(clSetKernelArgMemPointerINTEL)(kernel, 1, a), CL_INVALID_ARG_INDEX);
    EXPECT(clSetKernelExecInfo(kernel, CL_KERNEL_EXEC_INFO_USM_PTRS_INTEL, 7, ordinary), CL_INVALID_VALUE);
    EXPECT(clSetKernelExecInfo(kernel, CL_KERNEL_EXEC_INFO_INDIRECT_HOST_ACCESS_INTEL, 1, ordinary), CL_INVALID_VALUE);
    OK(clReleaseKernel(kernel));
    free_unified(a);
}

static void *open_soon(void *gate) {
    usleep(20000);
    clSetUserEventStatus(gate, CL_COMPLETE);
    return NULL;
}

// The command waits for a user event that another thread sets, on a queue that the host program has released.
static void expect_free_to_wait(void *pointer, cl_kernel kernel) {
    cl_command_queue other = NEW(clCreateCommandQueue, context, device, 0);
    cl_event gate = NEW(clCreateUserEvent, context), done;
    if (kernel)
        OK(clEnqueueTask(other, kernel, 1, &gate, &done));
    else
        OK(EXTENSION(clEnqueueMemsetINTEL)(other, (char *)pointer + 1, 0, 3, 1, &gate, &done));
    OK(clReleaseCommandQueue(other));
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, open_soon, gate), 0);
    OK(EXTENSION(clMemBlockingFreeINTEL)(context, pointer));
    cl_int status = event_status(done);
    pthread_join(thread, NULL);
    assert_int_equal(status, CL_COMPLETE);
    OK(clReleaseEvent(gate));
    OK(clReleaseEvent(done));
}

TEST(a_blocking_free_waits_for_the_commands_that_may_use_the_memory) {
    expect_free_to_wait(allocate_shared(8), NULL);
    cl_kernel kernel = build_kernel(SOURCE(kernel void k(char c, global ulong *a) {
                                        if (c)
                                            *(global int *)*a = 1;
                                        else
                                            *a = 1;
                                    }),
                                    "");
    void *direct = allocate_shared(8), **table = allocate_shared(8);
    ARG(kernel, 0, (cl_char)0), set_pointer(kernel, 1, direct);
    expect_free_to_wait(direct, kernel);

    *table = allocate_shared(8);
    ARG(kernel, 0, (cl_char)1), set_pointer(kernel, 1, table);
    OK(clSetKernelExecInfo(kernel, CL_KERNEL_EXEC_INFO_INDIRECT_SHARED_ACCESS_INTEL, sizeof(cl_bool),
                           &(cl_bool){CL_TRUE}));
    OK(clSetKernelExecInfo(kernel, CL_KERNEL_EXEC_INFO_INDIRECT_HOST_ACCESS_INTEL, sizeof(cl_bool),
                           &(cl_bool){CL_FALSE}));
    expect_free_to_wait(*table, kernel);
    free_unified(table);
    OK(clReleaseKernel(kernel));
}

TEST(a_blocking_free_waits_for_a_kernel_that_has_the_memory_as_an_image) {
    cl_kernel kernel = build_kernel("kernel void k(write_only image2d_t to) { write_imagef(to, (int2)0, 1.0f); }", "");
    void *pixels = allocate_shared(sizeof(cl_float));
    cl_image_format format = {CL_R, CL_FLOAT};
    ARG(kernel, 0, release_later(NEW(clCreateImage2D, context, CL_MEM_USE_HOST_PTR, &format, 1, 1, 0, pixels)));
    expect_free_to_wait(pixels, kernel);
    OK(clReleaseKernel(kernel));
}

TEST(a_blocking_free_does_not_wait_for_others) {
    cl_int *used = allocate_shared(8), *unused = allocate_shared(8);
    cl_event gate = NEW(clCreateUserEvent, context);
    OK(EXTENSION(clEnqueueMemsetINTEL)(queue, used, 1, 8, 1, &gate, NULL));
    OK(EXTENSION(clMemBlockingFreeINTEL)(context, unused));
    OK(clSetUserEventStatus(gate, CL_COMPLETE));
    OK(clFinish(queue));
    EXPECT_EACH(used, 2, 0x01010101);
    OK(clReleaseEvent(gate));
    free_unified(used);
}

PROCESS_TEST(copies_and_fills_are_traced, "WEFTCL_TRACE=trace.json") {
    assert_int_equal(chdir(scratch_folder()), 0);
    start_opencl();
    char *a = allocate_shared(8);
    OK(EXTENSION(clEnqueueMemsetINTEL)(queue, a, 1, 4, 0, NULL, NULL));
    OK(EXTENSION(clEnqueueMemcpyINTEL)(queue, CL_TRUE, a + 4, a, 4, 0, NULL, NULL));
    char *trace = read_file("trace.json", NULL);
    EXPECT_CONTAINS(trace, "\"name\":\"MEMFILL_INTEL\"");
    EXPECT_CONTAINS(trace, "\"name\":\"MEMCPY_INTEL\"");
    free(trace);
    free_unified(a);
}

PROCESS_TEST(pointers_get_the_code_that_was_made_for_buffers, "WEFTCL_TRACE=trace.json") {
    assert_int_equal(chdir(scratch_folder()), 0);
    start_opencl();
    cl_kernel kernel = build_kernel(SOURCE(kernel void k(global int *a, global int *b) { *a = *b = 1; }), "");
    cl_mem buffers[] = {make_buffer(8, NULL), make_buffer(8, NULL)};
    cl_int *pointers[] = {allocate_shared(8), allocate_shared(8)};
    ARG(kernel, 0, buffers[0]), ARG(kernel, 1, buffers[1]);
    launch(kernel, 1, 0);
    enum { TAIL = 16 }; // the next span overwrites the file's closing bracket
    size_t before;
    free(read_file("trace.json", &before));
    set_pointer(kernel, 0, pointers[0]), set_pointer(kernel, 1, pointers[1] + 1);
    launch(kernel, 1, 0);
    char *trace = read_file("trace.json", NULL);
    EXPECT_CONTAINS(trace + before - TAIL, "\"cat\":\"kernel\"");
    assert_null(strstr(trace + before - TAIL, "\"cat\":\"build\""));
    assert_null(strstr(trace + before - TAIL, "\"cat\":\"cache hit\""));
    free(trace);
    OK(clReleaseKernel(kernel));
    for (int i = 0; i < 2; i++) {
        OK(clReleaseMemObject(buffers[i]));
        free_unified(pointers[i]);
    }
}
