// Tests that the driver keeps count when the same bytes are mapped many times at once.
#include "tests/harness/test.h"

enum { SIZE = 512, SLOTS = 600, STEPS = 6000, LONGEST = 12 };

static const cl_map_flags all_flags[] = {CL_MAP_READ, CL_MAP_WRITE, CL_MAP_READ | CL_MAP_WRITE,
                                         CL_MAP_WRITE_INVALIDATE_REGION};

static cl_uint map_count(cl_mem memory) { return INFO(cl_uint, clGetMemObjectInfo, memory, CL_MEM_MAP_COUNT); }
static cl_int try_unmap(cl_mem memory, void *pointer) {
    return clEnqueueUnmapMemObject(queue, memory, pointer, 0, NULL, NULL);
}

static void *map(cl_mem buffer, cl_map_flags flags, size_t offset, size_t size) {
    return NEW(clEnqueueMapBuffer, queue, buffer, CL_TRUE, flags, offset, size, 0, NULL, NULL);
}

TEST(overlapping_regions_are_each_counted) {
    cl_mem buffer = release_later(make_buffer(SIZE, NULL));
    void *slots[SLOTS] = {0};
    cl_uint count = 0;
    for (uint32_t step = 0; step < STEPS; step++) {
        void **slot = &slots[noise(step) % SLOTS];
        uint32_t bits = noise(~step);
        if (*slot) {
            OK(try_unmap(buffer, *slot));
            *slot = NULL;
            count--;
        } else {
            *slot = map(buffer, all_flags[bits % COUNT(all_flags)], noise(bits) % (SIZE - LONGEST), 1 + bits % LONGEST);
            count++;
        }
        assert_int_equal(map_count(buffer), count);
    }
    assert_true(count > SLOTS / 4);
}

static void expect_mapped_twice(cl_mem memory, void *pointer) {
    assert_int_equal(map_count(memory), 2);
    OK(try_unmap(memory, pointer));
    assert_int_equal(map_count(memory), 1);
    OK(try_unmap(memory, pointer));
    assert_int_equal(map_count(memory), 0);
    EXPECT(try_unmap(memory, pointer), CL_INVALID_VALUE);
}

TEST(a_buffer_and_its_views_each_count_their_own) {
    cl_mem buffer = release_later(make_buffer(SIZE, NULL));
    cl_mem part =
        release_later(NEW(clCreateSubBuffer, buffer, 0, CL_BUFFER_CREATE_TYPE_REGION, &(cl_buffer_region){0, 128}));
    cl_mem image = release_later(
        NEW(clCreateImage, context, 0, &(cl_image_format){CL_R, CL_UNSIGNED_INT8},
            &(cl_image_desc){.image_type = CL_MEM_OBJECT_IMAGE1D_BUFFER, .image_width = SIZE, .buffer = buffer}, NULL));
    char *bytes = NULL;
    for (int round = 0; round < 2; round++) {
        bytes = map(buffer, CL_MAP_WRITE, 0, SIZE);
        assert_ptr_equal(map(part, CL_MAP_WRITE, 0, 128), bytes);
        assert_ptr_equal(NEW(clEnqueueMapImage, queue, image, CL_TRUE, CL_MAP_WRITE, (size_t[3]){0},
                             (size_t[]){SIZE, 1, 1}, &(size_t){0}, NULL, 0, NULL, NULL),
                         bytes);
        bytes[round] = "ab"[round];
    }
    expect_mapped_twice(part, bytes);
    expect_mapped_twice(buffer, bytes);
    expect_mapped_twice(image, bytes);
    char got[2];
    read_buffer(buffer, got, sizeof got);
    assert_memory_equal(got, "ab", sizeof got);
}

TEST(shared_memory_can_be_mapped_twice) {
    void *shared = clSVMAlloc(context, CL_MEM_READ_WRITE, SIZE, 0);
    for (int i = 0; i < 2; i++) OK(clEnqueueSVMMap(queue, CL_TRUE, CL_MAP_WRITE, shared, SIZE, 0, NULL, NULL));
    for (int i = 0; i < 2; i++) OK(clEnqueueSVMUnmap(queue, shared, 0, NULL, NULL));
    OK(clFinish(queue));
    clSVMFree(context, shared);
}
