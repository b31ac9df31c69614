// Tests pipes, device queues, events and blocks in a SPIR-V module, which is relay.spvasm.
#include "tests/harness/device_enqueue.h"

static cl_program build_module(void) {
    static uint32_t words[2048];
    // NOLINTNEXTLINE(cert-env33-c,bugprone-command-processor): no outside text
    FILE *assembler = popen("spirv-as --target-env spv1.0 '" TEST_SOURCE_DIR "/relay.spvasm' -o -", "r");
    assert_non_null(assembler);
    size_t size = fread(words, 1, sizeof words, assembler);
    assert_int_equal(pclose(assembler), 0);
    cl_program program = NEW(clCreateProgramWithIL, context, words, size);
    CHECK(try_build(program, "") == CL_SUCCESS, "%s", build_log(program));
    return program;
}

TEST(a_child_fills_a_pipe) {
    enum { FIRST = 100, ITEMS = 40 };
    cl_program program = build_module();
    assert_int_equal(INFO(size_t, clGetProgramInfo, program, CL_PROGRAM_NUM_KERNELS), 2);
    cl_kernel parent = NEW(clCreateKernel, program, "k"), take = NEW(clCreateKernel, program, "take");
    cl_command_queue on_device = make_device_queue(0, 0);
    cl_mem pipe = NEW(clCreatePipe, context, 0, sizeof(cl_int), ITEMS, NULL);
    ARG(parent, 1, on_device);
    ARG(parent, 2, pipe);
    cl_int got[ITEMS], seen[ITEMS] = {0};
    run_kernel(parent, 1, 1, got, sizeof got);
    assert_int_equal(got[0], 0);

    ARG(take, 1, pipe);
    run_kernel(take, ITEMS, 0, got, sizeof got);
    for (int i = 0; i < ITEMS; i++) {
        assert_in_range(got[i], FIRST, FIRST + ITEMS - 1);
        seen[got[i] - FIRST]++;
    }
    EXPECT_EACH(seen, ITEMS, 1);
    OK(clReleaseMemObject(pipe));
    OK(clReleaseCommandQueue(on_device));
    OK(clReleaseKernel(take));
    OK(clReleaseKernel(parent));
    OK(clReleaseProgram(program));
}
