// Hundreds of mappings of one buffer at once, against a model of which bytes are mapped for writing.
#include "tests/support/test.h"

enum { SIZE = 4096, SLOTS = 600, STEPS = 6000, LONGEST = 12 };

typedef struct {
    char *pointer;
    size_t offset, size;
    bool writes;
} Mapped;

static Mapped slots[SLOTS];

static bool meets_a_writer(const Mapped *wanted) {
    for (const Mapped *other = slots; other < slots + SLOTS; other++)
        if (other->pointer && other->writes && other->offset < wanted->offset + wanted->size &&
            wanted->offset < other->offset + other->size)
            return true;
    return false;
}

// Readers start at even offsets and writers at odd ones, so an address tells which is meant.
static void try_to_map(cl_mem buffer, Mapped *slot, uint32_t bits) {
    Mapped wanted = {NULL, noise(bits) % (SIZE - LONGEST), 1 + bits % LONGEST, false};
    wanted.writes = wanted.offset % 2;
    wanted.pointer = CREATE_WITH_STATUS(
        wanted.writes && meets_a_writer(&wanted) ? CL_INVALID_OPERATION : CL_SUCCESS, clEnqueueMapBuffer, queue, buffer,
        CL_TRUE, wanted.writes ? CL_MAP_WRITE : CL_MAP_READ, wanted.offset, wanted.size, 0, NULL, NULL);
    *slot = wanted;
}

TEST(writers_exclude_each_other_and_nobody_else) {
    cl_mem buffer = make_buffer(SIZE, NULL);
    cl_uint count = 0;
    for (uint32_t step = 0; step < STEPS; step++) {
        Mapped *slot = &slots[noise(step) % SLOTS];
        if (slot->pointer) {
            OK(clEnqueueUnmapMemObject(queue, buffer, slot->pointer, 0, NULL, NULL));
            slot->pointer = NULL;
            count--;
        } else {
            try_to_map(buffer, slot, noise(~step));
            count += slot->pointer != NULL;
        }
        assert_int_equal(INFO(cl_uint, clGetMemObjectInfo, buffer, CL_MEM_MAP_COUNT), count);
    }
    assert_true(count > SLOTS / 4);
    OK(clReleaseMemObject(buffer));
}
