// Tests the commands that read, write, copy, fill, map and migrate buffers, and their errors.
#include "tests/harness/test.h"

static const size_t corner[3] = {0};

static void *map(cl_mem buffer, cl_map_flags flags, size_t offset, size_t size, cl_int status) {
    return CREATE_WITH_STATUS(status, clEnqueueMapBuffer, queue, buffer, CL_TRUE, flags, offset, size, 0, NULL, NULL);
}

TEST(large_transfers_move_exactly_their_bytes) {
    enum { TOTAL = 5 << 20, SIZE = (4 << 20) + 12345, FROM = 7, TO = 70001 };
    unsigned char *source = malloc(TOTAL), *got = malloc(TOTAL);
    fill_with_noise(source, TOTAL, 1);
    cl_mem first = make_buffer(TOTAL, NULL), second = make_buffer(TOTAL, NULL);
    OK(clEnqueueWriteBuffer(queue, first, CL_FALSE, 0, TOTAL, source, 0, NULL, NULL));
    OK(clEnqueueCopyBuffer(queue, first, second, FROM, TO, SIZE, 0, NULL, NULL));
    read_buffer(second, got, TOTAL);
    EXPECT_EACH(got, TOTAL, i - TO < SIZE ? source[i - TO + FROM] : 0);
    OK(clReleaseMemObject(first));
    OK(clReleaseMemObject(second));
    free(source);
    free(got);
}

TEST(fills_repeat_patterns_of_every_size) {
    enum { TOTAL = 2 << 20 };
    unsigned char pattern[128], *got = malloc(TOTAL);
    fill_with_noise(pattern, sizeof pattern, 2);
    for (size_t unit = 1; unit <= sizeof pattern; unit *= 2)
        for (size_t size = 3 * unit; size < TOTAL; size += (TOTAL * 3) / 4) {
            cl_mem buffer = make_buffer(size + 2 * unit, NULL);
            OK(clEnqueueFillBuffer(queue, buffer, pattern, unit, unit, size, 0, NULL, NULL));
            read_buffer(buffer, got, size + 2 * unit);
            EXPECT_EACH(got, size + 2 * unit, i - unit < size ? pattern[i % unit] : 0);
            OK(clReleaseMemObject(buffer));
        }
    free(got);
}

TEST(fills_refuse_bad_patterns) {
    char pattern[256] = {0};
    cl_mem buffer = make_buffer(768, NULL);
    EXPECT(clEnqueueFillBuffer(queue, buffer, NULL, 4, 0, 768, 0, NULL, NULL), CL_INVALID_VALUE);
    EXPECT(clEnqueueFillBuffer(queue, buffer, pattern, 0, 0, 768, 0, NULL, NULL), CL_INVALID_VALUE);
    EXPECT(clEnqueueFillBuffer(queue, buffer, pattern, 3, 0, 768, 0, NULL, NULL), CL_INVALID_VALUE);
    EXPECT(clEnqueueFillBuffer(queue, buffer, pattern, 256, 0, 768, 0, NULL, NULL), CL_INVALID_VALUE);
    EXPECT(clEnqueueFillBuffer(queue, buffer, pattern, 4, 2, 8, 0, NULL, NULL), CL_INVALID_VALUE);
    EXPECT(clEnqueueFillBuffer(queue, buffer, pattern, 4, 0, 6, 0, NULL, NULL), CL_INVALID_VALUE);
    OK(clReleaseMemObject(buffer));
}

TEST(a_large_rectangle_keeps_its_rows_and_spares_the_gaps) {
    enum { WIDTH = 1001, ROWS = 301, SLICES = 5, ROW = 1030, SLICE = ROW * 310, TOTAL = SLICE * 6 };
    const size_t origin[] = {17, 4, 1}, region[] = {WIDTH, ROWS, SLICES}, size = WIDTH * ROWS * SLICES;
    unsigned char *source = guarded_memory(size), *back = guarded_memory(size), *got = malloc(TOTAL),
                  *want = calloc(TOTAL, 1);
    fill_with_noise(source, size, 3);
    for (size_t z = 0; z < SLICES; z++)
        for (size_t y = 0; y < ROWS; y++)
            memcpy(want + (z + 1) * SLICE + (y + 4) * ROW + 17, source + (z * ROWS + y) * WIDTH, WIDTH);
    cl_mem buffer = make_buffer(TOTAL, NULL);
    OK(clEnqueueWriteBufferRect(queue, buffer, CL_FALSE, origin, corner, region, ROW, SLICE, 0, 0, source, 0, NULL,
                                NULL));
    OK(clEnqueueReadBufferRect(queue, buffer, CL_FALSE, origin, corner, region, ROW, SLICE, 0, 0, back, 0, NULL, NULL));
    read_buffer(buffer, got, TOTAL);
    EXPECT_EACH(got, TOTAL, want[i]);
    EXPECT_EACH(back, size, source[i]);
    OK(clReleaseMemObject(buffer));
    free_guarded_memory(source, size);
    free_guarded_memory(back, size);
    free(got);
    free(want);
}

// Bit i is set if the rectangle holds byte i.
static uint64_t bytes_of(size_t start, const size_t region[3], size_t row_pitch, size_t slice_pitch) {
    uint64_t bytes = 0;
    for (size_t z = 0; z < region[2]; z++)
        for (size_t y = 0; y < region[1]; y++)
            bytes |= ((1ul << region[0]) - 1) << (start + y * row_pitch + z * slice_pitch);
    return bytes;
}

TEST(copies_are_refused_exactly_when_they_overlap) {
    cl_mem buffer = make_buffer(64, NULL);
    cl_mem view = NEW(clCreateSubBuffer, buffer, 0, CL_BUFFER_CREATE_TYPE_REGION, &(cl_buffer_region){0, 64});
    for (uint32_t trial = 0, seed = 0; trial < 2000; trial++) {
        size_t region[3], origin[2][3] = {0}, row[2], slice[2];
        uint64_t common = UINT64_MAX;
        for (int i = 0; i < 3; i++) region[i] = 1 + noise(seed++) % 2;
        for (int side = 0; side < 2; side++) {
            origin[side][0] = noise(seed++) % 16;
            row[side] = region[0] + noise(seed++) % 5;
            slice[side] = row[side] * (region[1] + noise(seed++) % 4);
            common &= bytes_of(origin[side][0], region, row[side], slice[side]);
        }
        EXPECT(clEnqueueCopyBufferRect(queue, buffer, view, origin[0], origin[1], region, row[0], slice[0], row[1],
                                       slice[1], 0, NULL, NULL),
               common ? CL_MEM_COPY_OVERLAP : CL_SUCCESS);
    }
    EXPECT(clEnqueueCopyBuffer(queue, buffer, buffer, 0, 31, 32, 0, NULL, NULL), CL_MEM_COPY_OVERLAP);
    OK(clEnqueueCopyBuffer(queue, buffer, buffer, 0, 32, 32, 0, NULL, NULL));
    OK(clReleaseMemObject(view));
    OK(clReleaseMemObject(buffer));
}

TEST(no_range_wraps) {
    static const size_t ranges[][2] = {{-128ul, 256}, {128, -64ul}, {1ul << 63, 1ul << 63}, {1024, 1}};
    char bytes[1];
    cl_mem a = make_buffer(1024, NULL), b = make_buffer(1024, NULL);
    for (size_t i = 0; i < COUNT(ranges); i++) {
        size_t offset = ranges[i][0], size = ranges[i][1];
        EXPECT(clEnqueueReadBuffer(queue, a, CL_TRUE, offset, size, bytes, 0, NULL, NULL), CL_INVALID_VALUE);
        EXPECT(clEnqueueWriteBuffer(queue, a, CL_TRUE, offset, size, bytes, 0, NULL, NULL), CL_INVALID_VALUE);
        EXPECT(clEnqueueCopyBuffer(queue, a, b, offset, 0, size, 0, NULL, NULL), CL_INVALID_VALUE);
        EXPECT(clEnqueueCopyBuffer(queue, a, b, 0, offset, size, 0, NULL, NULL), CL_INVALID_VALUE);
        EXPECT(clEnqueueFillBuffer(queue, a, "x", 1, offset, size, 0, NULL, NULL), CL_INVALID_VALUE);
        map(a, CL_MAP_READ, offset, size, CL_INVALID_VALUE);
    }
    OK(clReleaseMemObject(a));
    OK(clReleaseMemObject(b));
}

TEST(bad_rectangles_are_refused_on_either_side) {
    static const struct {
        size_t origin[3], region[3], row, slice;
    } cases[] = {
        {{0}, {4, 0, 1}, 0, 0},          // empty
        {{0}, {4, 2, 1}, 3, 0},          // rows overlap
        {{0}, {4, 2, 2}, 4, 4},          // slices overlap
        {{0}, {4, 2, 2}, 4, 9},          // a slice is no whole number of rows
        {{-1ul, 0, 0}, {4, 1, 1}, 0, 0}, // the rest wrap
        {{0, 1ul << 62, 0}, {4, 1, 1}, 4, 0},
        {{0, 0, 1ul << 60}, {4, 1, 1}, 4, 16},
        {{0}, {4, 3, 1}, 1ul << 63, 0},
        {{0}, {4, 1, 5}, 4, 1ul << 62},
    };
    char bytes[64];
    cl_mem buffer = make_buffer(sizeof bytes, NULL);
    for (size_t i = 0; i < COUNT(cases); i++) {
        const size_t *origin = cases[i].origin, *region = cases[i].region, row = cases[i].row, slice = cases[i].slice;
        EXPECT(clEnqueueReadBufferRect(queue, buffer, CL_TRUE, origin, corner, region, row, slice, 0, 0, bytes, 0, NULL,
                                       NULL),
               CL_INVALID_VALUE);
        EXPECT(clEnqueueWriteBufferRect(queue, buffer, CL_TRUE, corner, origin, region, 0, 0, row, slice, bytes, 0,
                                        NULL, NULL),
               CL_INVALID_VALUE);
    }
    OK(clReleaseMemObject(buffer));
}

TEST(host_access_flags_bind_the_host_alone) {
    static const struct {
        cl_mem_flags flags;
        cl_int read, write;
    } cases[] = {{CL_MEM_HOST_READ_ONLY, CL_SUCCESS, CL_INVALID_OPERATION},
                 {CL_MEM_HOST_WRITE_ONLY, CL_INVALID_OPERATION, CL_SUCCESS},
                 {CL_MEM_HOST_NO_ACCESS, CL_INVALID_OPERATION, CL_INVALID_OPERATION}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        char byte = 0;
        cl_mem buffer = NEW(clCreateBuffer, context, cases[i].flags, 16, NULL);
        OK(clEnqueueFillBuffer(queue, buffer, "x", 1, 0, 16, 0, NULL, NULL));
        EXPECT(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, 1, &byte, 0, NULL, NULL), cases[i].read);
        EXPECT(clEnqueueWriteBuffer(queue, buffer, CL_TRUE, 0, 1, &byte, 0, NULL, NULL), cases[i].write);
        map(buffer, CL_MAP_READ, 0, 1, cases[i].read);
        map(buffer, CL_MAP_WRITE_INVALIDATE_REGION, 0, 1, cases[i].write);
        OK(clReleaseMemObject(buffer));
    }
}

TEST(mappings_are_counted_and_unmapped_by_their_pointers) {
    cl_mem buffer = make_buffer(256, NULL);
    cl_mem half = NEW(clCreateSubBuffer, buffer, 0, CL_BUFFER_CREATE_TYPE_REGION, &(cl_buffer_region){128, 128});
    char *written = map(buffer, CL_MAP_WRITE, 100, 30, CL_SUCCESS);
    map(buffer, CL_MAP_READ | CL_MAP_WRITE_INVALIDATE_REGION, 0, 1, CL_INVALID_VALUE);
    map(buffer, CL_MAP_READ, 0, 0, CL_INVALID_VALUE);
    assert_ptr_equal(map(half, CL_MAP_WRITE, 2, 1, CL_SUCCESS), written + 30);
    assert_int_equal(INFO(cl_uint, clGetMemObjectInfo, buffer, CL_MEM_MAP_COUNT), 1);
    EXPECT(clEnqueueUnmapMemObject(queue, buffer, written + 30, 0, NULL, NULL), CL_INVALID_VALUE);
    EXPECT(clEnqueueUnmapMemObject(queue, buffer, NULL, 0, NULL, NULL), CL_INVALID_VALUE);
    EXPECT(clEnqueueUnmapMemObject(queue, buffer, written, 1, NULL, NULL), CL_INVALID_EVENT_WAIT_LIST);
    OK(clEnqueueUnmapMemObject(queue, buffer, written, 0, NULL, NULL));
    EXPECT(clEnqueueUnmapMemObject(queue, buffer, written, 0, NULL, NULL), CL_INVALID_VALUE);
    OK(clReleaseMemObject(half)); // its mapping goes with it
    map(buffer, CL_MAP_WRITE, 0, 256, CL_SUCCESS);
    OK(clReleaseMemObject(buffer));
}

TEST(a_failed_map_leaves_no_mapping) {
    cl_mem buffer = make_buffer(16, NULL);
    cl_event failed = NEW(clCreateUserEvent, context);
    cl_command_queue own = NEW(clCreateCommandQueueWithProperties, context, device, NULL);
    OK(clSetUserEventStatus(failed, -1));
    EXPECT_REFUSED(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST, clEnqueueMapBuffer, own, buffer, CL_TRUE, CL_MAP_WRITE,
                   0, 16, 1, &failed, NULL);
    assert_int_equal(INFO(cl_uint, clGetMemObjectInfo, buffer, CL_MEM_MAP_COUNT), 0);
    OK(clReleaseCommandQueue(own));
    OK(clReleaseEvent(failed));
    OK(clReleaseMemObject(buffer));
}

TEST(migration_checks_every_object) {
    cl_context other = NEW(clCreateContext, NULL, 1, &device, NULL, NULL);
    cl_mem list[] = {make_buffer(4, "weft"), NEW(clCreateBuffer, other, 0, 4, NULL)};
    char got[4];
    EXPECT(clEnqueueMigrateMemObjects(queue, 2, list, 0, 0, NULL, NULL), CL_INVALID_CONTEXT);
    EXPECT(clEnqueueMigrateMemObjects(queue, 1, (cl_mem *)&context, 0, 0, NULL, NULL), CL_INVALID_MEM_OBJECT);
    EXPECT(clEnqueueMigrateMemObjects(queue, 0, list, 0, 0, NULL, NULL), CL_INVALID_VALUE);
    EXPECT(clEnqueueMigrateMemObjects(queue, 1, list, 4, 0, NULL, NULL), CL_INVALID_VALUE);
    OK(clEnqueueMigrateMemObjects(queue, 1, list, CL_MIGRATE_MEM_OBJECT_HOST, 0, NULL, NULL));
    read_buffer(list[0], got, 4);
    assert_memory_equal(got, "weft", 4);
    for (size_t i = 0; i < COUNT(list); i++) OK(clReleaseMemObject(list[i]));
    OK(clReleaseContext(other));
}
