// Tests kernels that enqueue blocks as child kernels: what the children capture, their ranges, and that blocks survive
// linking and binaries.
#include "tests/harness/device_enqueue.h"

// The formatter would run the kernels' functions and blocks together.
// clang-format off

#define ENQUEUE "#define ENQUEUE(...) enqueue_kernel(get_default_queue(), CLK_ENQUEUE_FLAGS_WAIT_KERNEL, __VA_ARGS__)\n"

TEST(every_work_item_enqueues_with_what_it_captured) {
    enum { ITEMS = 200 };
    const char *source = SOURCE(
        typedef struct { char tag; long16 wide; } Captured;
        constant int flags[] = {CLK_ENQUEUE_FLAGS_NO_WAIT, CLK_ENQUEUE_FLAGS_WAIT_KERNEL,
                                CLK_ENQUEUE_FLAGS_WAIT_WORK_GROUP};
        kernel void k(global int *out) {
            int id = get_global_id(0);
            Captured captured = {3, (long16)id};
            global int *row = out + 4 * id;
            row[0] = 1;
            if (id % 5)
                enqueue_kernel(get_default_queue(), flags[id % 3], ndrange_1D(1, 3, 1), ^{
                    row[get_global_id(0)] = captured.tag * captured.wide.sf + get_global_id(0);
                });
        });
    for (int version = 0; version < 2; version++) {
        cl_program program = build_program(source, version ? "-cl-std=CL3.0" : CL2);
        cl_int got[4 * ITEMS];
        run_parent(program, ITEMS, 100, got, sizeof got);
        EXPECT_EACH(got, 4 * ITEMS, i % 4 == 0 ? 1 : i / 4 % 5 ? 3 * (i / 4) + i % 4 : 0);
        OK(clReleaseProgram(program));
    }
}

TEST(ranges_with_offsets_and_uneven_groups) {
    cl_uint got[5 * 6 * 7 + 1];
    run_source(ENQUEUE SOURCE(kernel void k(global uint *out) {
        size_t offset[] = {10, 20, 30}, size[] = {5, 6, 7}, group[] = {2, 3, 4};
        ENQUEUE(ndrange_3D(offset, size, group), ^{
            out[get_global_linear_id()] =
                get_global_id(2) * 1000 + get_local_size(0) * 100 + get_group_id(1) * 10 + get_work_dim();
        });
        size_t nothing[] = {3, 0};
        out[210] = 5 + ENQUEUE(ndrange_2D(nothing), ^{ out[210] = 0; });
    }), CL2, got, sizeof got);
    EXPECT_EACH(got, 210, (30 + i / 30) * 1000 + (i % 5 == 4 ? 100 : 200) + i / 5 % 6 / 3 * 10 + 3);
    assert_int_equal(got[210], 5);
}

TEST(local_memory_of_the_block_and_of_a_kernel_that_it_calls) {
    cl_int got[256];
    run_source(ENQUEUE SOURCE(
        kernel void mirror(global int *out, local int *a, local char *b) {
            local int own[64];
            int l = get_local_id(0);
            own[l] = 1000 * l, a[l] = get_global_id(0), b[l] = l;
            barrier(CLK_LOCAL_MEM_FENCE);
            out[get_global_id(0)] = own[63 - l] + a[63 - l] - b[63 - l];
        }
        kernel void k(global int *out) {
            ENQUEUE(ndrange_1D(256, 64), ^(local void *b, local void *a) { mirror(out, a, b); }, 65u, 256u);
        }), CL2, got, sizeof got);
    EXPECT_EACH(got, 256, 1000 * (63 - i % 64) + i / 64 * 64);
}

TEST(captured_pointers_may_overlap) {
    cl_int got[64];
    run_source(ENQUEUE SOURCE(kernel void k(global int *out) {
        global int *same = out;
        ENQUEUE(ndrange_1D(64), ^{
            size_t i = get_global_id(0);
            out[i] = 1, same[i] = 2, out[i] += 10;
        });
    }), CL2, got, sizeof got);
    EXPECT_EACH(got, 64, 12);
}

TEST(a_long_chain_and_a_wide_tree) {
    cl_int got[2];
    run_source(ENQUEUE SOURCE(
        global int steps;
        void step(global int *out, int left) {
            out[0] = ++steps;
            if (left > 1) ENQUEUE(ndrange_1D(1), ^{ step(out, left - 1); });
        }
        void branch(global int *out, int depth) {
            atomic_inc(out + 1);
            if (depth) ENQUEUE(ndrange_1D(2), ^{ branch(out, depth - 1); });
        }
        kernel void k(global int *out) { step(out, 3000), branch(out, 10); }), CL2, got, sizeof got);
    assert_int_equal(got[0], 3000);
    assert_int_equal(got[1], (1 << 11) - 1);
}

TEST(blocks_are_called_and_queried) {
    cl_uint got[6];
    run_source(SOURCE(
        int (^const twice)(int) = ^(int x) { return 2 * x; };
        kernel void k(global uint *out) {
            int base = 40;
            int (^add)(int) = ^(int x) { return base + twice(x); };
            out[0] = add(1);
            void (^light)(void) = ^{ out[0] = 0; };
            out[1] = get_kernel_work_group_size(light);
            out[2] = get_kernel_preferred_work_group_size_multiple(light);
            out[3] = get_kernel_max_sub_group_size_for_ndrange(ndrange_1D(1000, 100), light);
            out[4] = get_kernel_sub_group_count_for_ndrange(ndrange_1D(1000, 100), light);
            out[5] = get_kernel_work_group_size(^{ volatile char heavy[1 << 26]; heavy[out[0]] = 0; });
        }), CL2, got, sizeof got);
    size_t lanes = default_sub_group_size();
    size_t heavy_items = DEVICE_INFO(size_t, CL_DEVICE_MAX_WORK_GROUP_SIZE);
    while (heavy_items << 26 >= DEVICE_INFO(cl_ulong, CL_DEVICE_MAX_MEM_ALLOC_SIZE)) heavy_items /= 2;
    const size_t wanted[] = {42, DEVICE_INFO(size_t, CL_DEVICE_MAX_WORK_GROUP_SIZE), lanes, lanes,
                             (100 + lanes - 1) / lanes, heavy_items};
    EXPECT_EACH(got, COUNT(wanted), wanted[i]);
}

TEST(a_child_uses_the_images_and_pipes_of_its_parent) {
    cl_kernel kernel = build_kernel(ENQUEUE SOURCE(
        kernel void k(global int *out, read_only image1d_t image, sampler_t sampler, write_only pipe int p) {
            ENQUEUE(ndrange_1D(4), ^{
                int value = read_imagei(image, sampler, (int)get_global_id(0)).x;
                out[get_global_id(0)] = write_pipe(p, &value) ? 0 : value + get_pipe_max_packets(p);
            });
        }), CL2);
    cl_command_queue on_device = make_device_queue(CL_QUEUE_ON_DEVICE_DEFAULT, 0);
    cl_mem image = NEW(clCreateImage, context, CL_MEM_COPY_HOST_PTR, &(cl_image_format){CL_R, CL_SIGNED_INT32},
                       &(cl_image_desc){.image_type = CL_MEM_OBJECT_IMAGE1D, .image_width = 3}, (cl_int[]){10, 20, 30});
    cl_sampler sampler = NEW(clCreateSampler, context, CL_FALSE, CL_ADDRESS_CLAMP_TO_EDGE, CL_FILTER_NEAREST);
    cl_mem pipe = NEW(clCreatePipe, context, 0, sizeof(cl_int), 4, NULL);
    ARG(kernel, 1, image);
    ARG(kernel, 2, sampler);
    ARG(kernel, 3, pipe);
    cl_int got[4];
    run_kernel(kernel, 1, 1, got, sizeof got);
    EXPECT_EACH(got, 4, ((cl_int[]){14, 24, 34, 34})[i]);
    OK(clReleaseMemObject(pipe));
    OK(clReleaseSampler(sampler));
    OK(clReleaseMemObject(image));
    OK(clReleaseCommandQueue(on_device));
    OK(clReleaseKernel(kernel));
}

TEST(a_command_buffer_replays_the_children) {
    cl_command_queue on_device = make_device_queue(CL_QUEUE_ON_DEVICE_DEFAULT, 0);
    EXPECT_REFUSED(CL_INVALID_COMMAND_QUEUE, EXTENSION(clCreateCommandBufferKHR), 1, &on_device, NULL);
    cl_kernel kernel =
        build_kernel(ENQUEUE "kernel void k(global int *o) { ENQUEUE(ndrange_1D(1), ^{ ++*o; }); }", CL2);
    cl_int got;
    cl_mem out = make_buffer(sizeof got, NULL);
    ARG(kernel, 0, out);
    cl_command_buffer_khr buffer = NEW(EXTENSION(clCreateCommandBufferKHR), 1, &queue, NULL);
    OK(EXTENSION(clCommandNDRangeKernelKHR)(buffer, NULL, NULL, kernel, 1, NULL, &(size_t){1}, NULL, 0, NULL, NULL,
                                            NULL));
    OK(EXTENSION(clFinalizeCommandBufferKHR)(buffer));
    for (cl_int replays = 1; replays <= 3; replays++) {
        OK(EXTENSION(clEnqueueCommandBufferKHR)(0, NULL, buffer, 0, NULL, NULL));
        read_buffer(out, &got, sizeof got);
        assert_int_equal(got, replays);
    }
    OK(EXTENSION(clReleaseCommandBufferKHR)(buffer));
    OK(clReleaseMemObject(out));
    OK(clReleaseKernel(kernel));
    OK(clReleaseCommandQueue(on_device));
}

static void expect_only_kernel_k(cl_program program) {
    char *names = INFO_TEXT(clGetProgramInfo, program, CL_PROGRAM_KERNEL_NAMES);
    assert_string_equal(names, "k");
    free(names);
    assert_int_equal(INFO(size_t, clGetProgramInfo, program, CL_PROGRAM_NUM_KERNELS), 1);
    EXPECT_REFUSED(CL_INVALID_KERNEL_NAME, clCreateKernel, program, "__start_block_invoke_kernel");
    cl_int got[2];
    run_parent(program, 1, 1, got, sizeof got);
    EXPECT_EACH(got, 2, 10 + i);
}

// Both objects have a block of the same name.
TEST(blocks_survive_linking_and_binaries) {
    const char *sources[] = {
        ENQUEUE SOURCE(static void start(global int *out) { ENQUEUE(ndrange_1D(1), ^{ out[1] = 11; }); }
                       void other(global int *out) { start(out); }),
        ENQUEUE SOURCE(static void start(global int *out) { ENQUEUE(ndrange_1D(1), ^{ out[0] = 10; }); }
                       void other(global int *out);
                       kernel void k(global int *out) { start(out), other(out); }),
    };
    cl_program objects[] = {load_program(sources[0]), load_program(sources[1])};
    for (int i = 0; i < 2; i++) OK(clCompileProgram(objects[i], 0, NULL, CL2, 0, NULL, NULL, NULL, NULL));
    cl_program linked = NEW(clLinkProgram, context, 0, NULL, "", 2, objects, NULL, NULL);
    expect_only_kernel_k(linked);

    size_t size = INFO(size_t, clGetProgramInfo, linked, CL_PROGRAM_BINARY_SIZES);
    unsigned char *bytes = malloc(size);
    OK(clGetProgramInfo(linked, CL_PROGRAM_BINARIES, sizeof bytes, (void *)&bytes, NULL));
    // The second load is answered by the cache.
    for (int load = 0; load < 2; load++) {
        cl_program loaded = NEW(clCreateProgramWithBinary, context, 1, &device, &size, (const unsigned char **)&bytes,
                                NULL);
        OK(try_build(loaded, ""));
        expect_only_kernel_k(loaded);
        OK(clReleaseProgram(loaded));
    }
    free(bytes);
    OK(clReleaseProgram(linked));
    for (int i = 0; i < 2; i++) OK(clReleaseProgram(objects[i]));
}

TEST(a_fault_in_a_block_fails_the_build) {
    cl_program program = load_program(ENQUEUE "void missing(void);"
                                              "kernel void k(void) { ENQUEUE(ndrange_1D(1), ^{ missing(); }); }");
    EXPECT(try_build(program, CL2), CL_BUILD_PROGRAM_FAILURE);
    char *log = build_log(program);
    EXPECT_CONTAINS(log, "undefined function 'missing'");
    free(log);
    OK(clReleaseProgram(program));
}
