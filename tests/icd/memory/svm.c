// Tests the host's calls on shared virtual memory: allocating it, freeing it, and the commands on it.
#include "tests/harness/test.h"

static bool is_shared(void *pointer) {
    cl_mem buffer = NEW(clCreateBuffer, context, CL_MEM_USE_HOST_PTR, 1, pointer);
    bool answer = INFO(cl_bool, clGetMemObjectInfo, buffer, CL_MEM_USES_SVM_POINTER);
    OK(clReleaseMemObject(buffer));
    return answer;
}

TEST(allocations_have_the_alignment_asked_for) {
    for (size_t size = 1; size < 8 << 20; size *= 150)
        for (cl_uint alignment = 0; alignment <= 4 << 20; alignment = alignment ? alignment * 4 : 1) {
            char *bytes = clSVMAlloc(context, CL_MEM_SVM_FINE_GRAIN_BUFFER | CL_MEM_SVM_ATOMICS, size, alignment);
            assert_non_null(bytes);
            assert_int_equal((uintptr_t)bytes % (alignment ? alignment : sizeof(cl_long16)), 0);
            bytes[0] = bytes[size - 1] = 1;
            clSVMFree(context, bytes);
        }
}

TEST(bad_allocations_are_refused) {
    assert_null(clSVMAlloc(context, 0, 0, 0));
    assert_null(clSVMAlloc(context, 0, SIZE_MAX, 0));
    assert_null(clSVMAlloc(context, 0, 16, 24));
    assert_null(clSVMAlloc(context, CL_MEM_USE_HOST_PTR, 16, 0));
    assert_null(clSVMAlloc(context, CL_MEM_SVM_ATOMICS, 16, 0));
    EXPECT_CONTAINS(last_error_reason(), "CL_MEM_SVM_FINE_GRAIN_BUFFER");
}

TEST(an_allocation_is_known_from_its_first_byte_to_its_last) {
    char *bytes = clSVMAlloc(context, 0, 100, 0);
    assert_true(is_shared(bytes) && is_shared(bytes + 99));
    assert_false(is_shared(bytes - 1) || is_shared(bytes + 100));
    EXPECT_REFUSED(CL_INVALID_BUFFER_SIZE, clCreateBuffer, context, CL_MEM_USE_HOST_PTR, 100, bytes + 1);
    EXPECT(clEnqueueSVMMemFill(queue, bytes, "x", 1, 101, 0, NULL, NULL), CL_INVALID_VALUE);
    const void *inside = bytes + 50;
    OK(clEnqueueSVMMigrateMem(queue, 1, &inside, &(size_t){50}, 0, 0, NULL, NULL));
    EXPECT(clEnqueueSVMMigrateMem(queue, 1, &inside, &(size_t){51}, 0, 0, NULL, NULL), CL_INVALID_VALUE);
    clSVMFree(context, bytes + 1);
    EXPECT_CONTAINS(last_error_reason(), "did not come from clSVMAlloc");
    assert_true(is_shared(bytes));
    OK(clEnqueueSVMFree(queue, 1, (void *[]){bytes}, NULL, NULL, 0, NULL, NULL));
    OK(clFinish(queue));
    assert_false(is_shared(bytes));
}

TEST(commands_work_on_shared_and_system_memory) {
    char *shared = clSVMAlloc(context, 0, 8, 0), system[9] = {0};
    OK(clEnqueueSVMMemFill(queue, shared, "ab", 2, 8, 0, NULL, NULL));
    OK(clEnqueueSVMMap(queue, CL_TRUE, CL_MAP_WRITE, shared, 8, 0, NULL, NULL));
    shared[2] = '-';
    OK(clEnqueueSVMUnmap(queue, shared, 0, NULL, NULL));
    OK(clEnqueueSVMMemcpy(queue, CL_TRUE, system, shared, 8, 0, NULL, NULL));
    assert_string_equal(system, "ab-babab");
    EXPECT(clEnqueueSVMMemcpy(queue, CL_TRUE, system + 3, system, 4, 0, NULL, NULL), CL_MEM_COPY_OVERLAP);
    EXPECT(clEnqueueSVMMemcpy(queue, CL_TRUE, system, system + 8, -4ul, 0, NULL, NULL), CL_INVALID_VALUE);
    EXPECT(clEnqueueSVMMemcpy(queue, CL_TRUE, NULL, system, 4, 0, NULL, NULL), CL_INVALID_VALUE);
    EXPECT(clEnqueueSVMMemFill(queue, shared + 1, "ab", 2, 2, 0, NULL, NULL), CL_INVALID_VALUE);
    EXPECT(clEnqueueSVMMap(queue, CL_TRUE, CL_MAP_READ, shared, 0, 0, NULL, NULL), CL_INVALID_VALUE);
    clSVMFree(context, shared);
}

static void CL_CALLBACK note_last(cl_command_queue owner, cl_uint count, void *pointers[], void *noted) {
    *(void **)noted = owner == queue ? pointers[count - 1] : NULL;
}

TEST(a_free_callback_gets_the_list_as_it_was_enqueued) {
    char first, second;
    void *list[] = {&first, &second}, *noted = NULL;
    cl_event gate = NEW(clCreateUserEvent, context);
    EXPECT(clEnqueueSVMFree(queue, 0, list, note_last, &noted, 0, NULL, NULL), CL_INVALID_VALUE);
    OK(clEnqueueSVMFree(queue, 2, list, note_last, &noted, 1, &gate, NULL));
    list[1] = NULL;
    OK(clSetUserEventStatus(gate, CL_COMPLETE));
    OK(clFinish(queue));
    assert_ptr_equal(noted, &second);
    OK(clReleaseEvent(gate));
}
