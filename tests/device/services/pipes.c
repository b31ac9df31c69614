// Tests pipes: which packets come out and in what order, reservations, misuse by kernels, and the host's calls.
#include "tests/harness/device_enqueue.h"

// The formatter would run the kernels' functions and blocks together.
// clang-format off

// Each kernel takes a buffer for its results, a pipe and a number. A packet's size is no power of two.
static const char source[] = SOURCE(
    typedef struct { int value; short tail[4]; } Packet;
    Packet pack(int value) { return (Packet){value, {1, 2, 3, value}}; }
    int unpack(Packet packet) { return packet.tail[3] == (short)packet.value ? packet.value : -2; }

    kernel void put(global int *out, write_only pipe Packet p, int n) {
        Packet packet = pack(n + get_global_id(0));
        out[get_global_id(0)] = write_pipe(p, &packet);
    }
    kernel void take(global int *out, read_only pipe Packet p, int n) {
        local Packet packets[256];
        local Packet *own = packets + get_local_id(0);
        out[get_global_id(0)] = read_pipe(p, own) ? -1 : unpack(*own);
    }
    kernel void count(global int *out, read_only pipe Packet p, int n) {
        out[0] = get_pipe_num_packets(p), out[1] = get_pipe_max_packets(p);
    }

    // Two reservations are open at once, and the later one is committed first.
    kernel void put_runs(global int *out, write_only pipe Packet p, int n) {
        reserve_id_t ids[2] = {reserve_write_pipe(p, n), reserve_write_pipe(p, n)};
        for (int r = 1; r >= 0; r--) {
            if (!is_valid_reserve_id(ids[r])) continue;
            for (int i = n - 1; i >= 0; i--) {
                Packet packet = pack((2 * get_global_id(0) + r) * n + i);
                out[get_global_id(0)] += !write_pipe(p, ids[r], i, &packet);
            }
            commit_write_pipe(p, ids[r]);
        }
    }
    kernel void take_runs(global int *out, read_only pipe Packet p, int n) {
        reserve_id_t id = reserve_read_pipe(p, n);
        Packet packet;
        for (int i = 0; i < n; i++) out[get_global_id(0) * n + i] = read_pipe(p, id, i, &packet) ? -1 : unpack(packet);
        if (is_valid_reserve_id(id)) commit_read_pipe(p, id);
    }

    kernel void put_by_group(global int *out, write_only pipe Packet p, int n) {
        reserve_id_t id = work_group_reserve_write_pipe(p, get_local_size(0));
        if (!is_valid_reserve_id(id)) return;
        Packet packet = pack(get_global_id(0));
        out[get_global_id(0)] = !write_pipe(p, id, get_local_id(0), &packet);
        work_group_commit_write_pipe(p, id);
    }
    kernel void take_by_group(global int *out, read_only pipe Packet p, int n) {
        reserve_id_t id = work_group_reserve_read_pipe(p, get_local_size(0));
        Packet packet;
        out[get_global_id(0)] = read_pipe(p, id, get_local_id(0), &packet) ? -1 : unpack(packet);
        work_group_commit_read_pipe(p, id);
    }
    kernel void put_by_sub_group(global int *out, write_only pipe Packet p, int n) {
        reserve_id_t id = sub_group_reserve_write_pipe(p, get_sub_group_size());
        Packet packet = pack(get_global_id(0));
        out[get_global_id(0)] = !write_pipe(p, id, get_sub_group_local_id(), &packet);
        sub_group_commit_write_pipe(p, id);
    }
    kernel void take_by_sub_group(global int *out, read_only pipe Packet p, int n) {
        reserve_id_t id = sub_group_reserve_read_pipe(p, get_sub_group_size());
        Packet packet;
        out[get_global_id(0)] = read_pipe(p, id, get_sub_group_local_id(), &packet) ? -1 : unpack(packet);
        sub_group_commit_read_pipe(p, id);
    }

    kernel void misuse(global int *out, write_only pipe Packet p, int n) {
        Packet packet = pack(0);
        reserve_id_t id = reserve_write_pipe(p, 1);
        out[0] = write_pipe(p, id, 1, &packet) < 0;
        out[1] = write_pipe(p, CLK_NULL_RESERVE_ID, 0, &packet) < 0;
        out[2] = !is_valid_reserve_id(CLK_NULL_RESERVE_ID);
        out[3] = !is_valid_reserve_id(reserve_write_pipe(p, UINT_MAX));
        commit_write_pipe(p, id);
    });

enum { PACKET = 12, MOST = 4096 };
static cl_int got[MOST];

static cl_mem make_pipe(cl_uint capacity) { return NEW(clCreatePipe, context, 0, PACKET, capacity, NULL); }

static cl_kernel find(const char *name) {
    cl_program program = build_program(source, CL2 " -cl-kernel-arg-info");
    cl_kernel kernel = NEW(clCreateKernel, program, name);
    OK(clReleaseProgram(program));
    return kernel;
}

static void run(const char *name, cl_mem pipe, cl_int n, size_t items, size_t group) {
    cl_kernel kernel = find(name);
    ARG(kernel, 1, pipe);
    ARG(kernel, 2, n);
    run_kernel(kernel, items, group, got, sizeof got);
    OK(clReleaseKernel(kernel));
}

static size_t count_of(cl_int value, size_t among) {
    size_t count = 0;
    for (size_t i = 0; i < among; i++) count += got[i] == value;
    return count;
}

// The results hold each number from `first` on once, in runs of that length.
static void expect_runs(cl_int first, size_t count, size_t run_length) {
    for (size_t i = 0; i < count; i++) assert_int_equal(count_of(first + (cl_int)i, count), 1);
    EXPECT_EACH(got, count, got[i - i % run_length] + i % run_length);
}

TEST(packets_come_out_once_as_the_ring_wraps) {
    cl_mem pipe = make_pipe(1000);
    for (cl_int pass = 0; pass < 3; pass++) {
        run("put", pipe, pass << 20, 768, 64);
        EXPECT_EACH(got, 768, 0);
        run("count", pipe, 0, 1, 1);
        assert_int_equal(got[0], 768);
        assert_int_equal(got[1], 1000);
        run("take", pipe, 0, 768, 64);
        expect_runs(pass << 20, 768, 1);
    }
    OK(clReleaseMemObject(pipe));
}

TEST(a_full_pipe_and_an_empty_one_refuse_exactly_the_rest) {
    cl_mem pipe = make_pipe(100);
    run("put", pipe, 0, 256, 64);
    assert_int_equal(count_of(0, 256), 100);
    run("take", pipe, 0, 256, 64);
    assert_int_equal(count_of(-1, 256), 156);
    OK(clReleaseMemObject(pipe));
}

TEST(reservations_stay_whole_and_in_order) {
    cl_mem pipe = make_pipe(2 * 128 * 5 + 3);
    run("put_runs", pipe, 5, 1, 1);
    run("take_runs", pipe, 10, 1, 1);
    EXPECT_EACH(got, 10, i);
    run("put_runs", pipe, 5, 128, 64);
    EXPECT_EACH(got, 128, 10);
    run("put_runs", pipe, 4, 1, 1);
    assert_int_equal(got[0], 0);
    run("take_runs", pipe, 5, 256, 64);
    expect_runs(0, 1280, 5);
    OK(clReleaseMemObject(pipe));
}

TEST(work_groups_reserve_together) {
    cl_mem pipe = make_pipe(1000);
    run("put_by_group", pipe, 0, 900, 100);
    EXPECT_EACH(got, 900, 1);
    run("take_by_group", pipe, 0, 900, 100);
    expect_runs(0, 900, 100);
    run("put_by_group", pipe, 0, 1200, 120);
    assert_int_equal(count_of(1, 1200), 960);
    OK(clReleaseMemObject(pipe));
}

TEST(sub_groups_reserve_together) {
    cl_mem pipe = make_pipe(512);
    run("put_by_sub_group", pipe, 0, 512, 64);
    EXPECT_EACH(got, 512, 1);
    run("take_by_sub_group", pipe, 0, 512, 64);
    expect_runs(0, 512, default_sub_group_size());
    run("put_by_sub_group", pipe, 0, 3 * 37, 37); // the last sub-group of each group is short
    run("take", pipe, 0, 3 * 37, 37);
    expect_runs(0, 3 * 37, 1);
    OK(clReleaseMemObject(pipe));
}

TEST(a_reader_and_a_writer_may_run_at_once) {
    enum { PASSES = 200, ITEMS = 64 };
    cl_command_queue other = NEW(clCreateCommandQueue, context, device, 0);
    cl_program program = build_program(SOURCE(
        kernel void put(global uint *sum, write_only pipe uint p, uint pass) {
            uint value = (pass * 64 + get_global_id(0)) * 2654435761u;
            if (!write_pipe(p, &value)) atomic_add(sum, value), atomic_inc(sum + 1);
        }
        kernel void take(global uint *sum, read_only pipe uint p, uint pass) {
            uint value;
            if (!read_pipe(p, &value)) atomic_add(sum, value), atomic_inc(sum + 1);
        }), CL2);
    cl_mem pipe = NEW(clCreatePipe, context, 0, sizeof(cl_uint), ITEMS - 1, NULL);
    cl_kernel kernels[] = {NEW(clCreateKernel, program, "put"), NEW(clCreateKernel, program, "take")};
    cl_uint sums[2][2];
    cl_mem buffers[] = {make_buffer(sizeof *sums, NULL), make_buffer(sizeof *sums, NULL)};
    for (cl_uint pass = 0; pass < 2 * PASSES; pass++) {
        cl_kernel kernel = kernels[pass % 2];
        ARG(kernel, 0, buffers[pass % 2]);
        ARG(kernel, 1, pipe);
        ARG(kernel, 2, pass);
        OK(clEnqueueNDRangeKernel(pass % 2 ? other : queue, kernel, 1, NULL, &(size_t){ITEMS}, NULL, 0, NULL, NULL));
    }
    OK(clFinish(other));
    launch(kernels[1], ITEMS, 0); // behind the last writer
    for (int i = 0; i < 2; i++) {
        read_buffer(buffers[i], sums[i], sizeof *sums);
        OK(clReleaseMemObject(buffers[i]));
        OK(clReleaseKernel(kernels[i]));
    }
    assert_true(sums[0][1] >= ITEMS - 1);
    assert_memory_equal(sums[0], sums[1], sizeof *sums);
    OK(clReleaseMemObject(pipe));
    OK(clReleaseProgram(program));
    OK(clReleaseCommandQueue(other));
}

TEST(misuse_fails_without_harm) {
    cl_mem pipe = make_pipe(4), narrow = NEW(clCreatePipe, context, 0, PACKET - 1, 4, NULL);
    run("misuse", pipe, 0, 1, 1);
    EXPECT_EACH(got, 4, 1);
    run("put", narrow, 0, 1, 1);
    assert_true(got[0] < 0);
    OK(clReleaseMemObject(pipe));
    OK(clReleaseMemObject(narrow));
}

TEST(queries) {
    cl_mem pipe = make_pipe(7);
    assert_int_equal(INFO(cl_uint, clGetPipeInfo, pipe, CL_PIPE_PACKET_SIZE), PACKET);
    assert_int_equal(INFO(cl_uint, clGetPipeInfo, pipe, CL_PIPE_MAX_PACKETS), 7);
    assert_int_equal(INFO(cl_uint, clGetMemObjectInfo, pipe, CL_MEM_TYPE), CL_MEM_OBJECT_PIPE);
    assert_int_equal(INFO(cl_ulong, clGetMemObjectInfo, pipe, CL_MEM_FLAGS), CL_MEM_READ_WRITE | CL_MEM_HOST_NO_ACCESS);
    cl_kernel kernel = find("put");
    assert_int_equal(INFO(cl_ulong, clGetKernelArgInfo, kernel, 1, CL_KERNEL_ARG_TYPE_QUALIFIER),
                     CL_KERNEL_ARG_TYPE_PIPE);
    assert_int_equal(INFO(cl_uint, clGetKernelArgInfo, kernel, 1, CL_KERNEL_ARG_ACCESS_QUALIFIER),
                     CL_KERNEL_ARG_ACCESS_WRITE_ONLY);
    OK(clReleaseKernel(kernel));
    OK(clReleaseMemObject(pipe));
}

TEST(errors) {
    cl_uint largest = DEVICE_INFO(cl_uint, CL_DEVICE_PIPE_MAX_PACKET_SIZE);
    EXPECT_REFUSED(CL_INVALID_PIPE_SIZE, clCreatePipe, context, 0, 0, 4, NULL);
    EXPECT_REFUSED(CL_INVALID_PIPE_SIZE, clCreatePipe, context, 0, 4, 0, NULL);
    EXPECT_REFUSED(CL_INVALID_PIPE_SIZE, clCreatePipe, context, 0, largest + 1, 4, NULL);
    EXPECT_REFUSED(CL_MEM_OBJECT_ALLOCATION_FAILURE, clCreatePipe, context, 0, largest, UINT32_MAX, NULL);
    EXPECT_REFUSED(CL_INVALID_VALUE, clCreatePipe, context, CL_MEM_READ_ONLY, 4, 4, NULL);
    EXPECT_REFUSED(CL_INVALID_VALUE, clCreatePipe, context, 0, 4, 4, (cl_pipe_properties[]){0});

    cl_mem pipe = make_pipe(4), buffer = make_buffer(16, NULL);
    cl_kernel kernel = find("put");
    EXPECT(clGetPipeInfo(buffer, CL_PIPE_MAX_PACKETS, sizeof got, got, NULL), CL_INVALID_MEM_OBJECT);
    EXPECT(clGetPipeInfo(pipe, CL_MEM_TYPE, sizeof got, got, NULL), CL_INVALID_VALUE);
    EXPECT(clGetImageInfo(pipe, CL_IMAGE_WIDTH, sizeof got, got, NULL), CL_INVALID_MEM_OBJECT);
    EXPECT(clEnqueueReadBuffer(queue, pipe, CL_TRUE, 0, 4, got, 0, NULL, NULL), CL_INVALID_MEM_OBJECT);
    EXPECT(clSetKernelArg(kernel, 0, sizeof(cl_mem), &pipe), CL_INVALID_MEM_OBJECT);
    EXPECT(clSetKernelArg(kernel, 1, sizeof(cl_mem), &buffer), CL_INVALID_MEM_OBJECT);
    EXPECT(clSetKernelArg(kernel, 1, sizeof(cl_mem), NULL), CL_INVALID_MEM_OBJECT);
    OK(clReleaseKernel(kernel));
    OK(clReleaseMemObject(buffer));
    OK(clReleaseMemObject(pipe));
}
