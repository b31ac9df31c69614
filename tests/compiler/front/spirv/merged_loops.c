// Tests sub-group functions in the loops of modules that another compiler has optimised. It may have merged nested
// loops or reordered blocks, and the right work-items must still call each function together.
#include "tests/compiler/front/spirv/harness/modules.h"

enum { LANES = 8 };

static void expect_results(const char *level, const char *body, cl_uint (*wanted)(size_t lane)) {
    char *source = format_text("__attribute__((intel_reqd_sub_group_size(8))) kernel void k(global uint *o, uint n) {"
                               "    uint lane = get_sub_group_local_id(), sum = 0; %s o[get_global_id(0)] = sum; }",
                               body);
    char *options = format_text("-cl-std=CL3.0 -target spir64 -emit-llvm %s", level);
    Bytes bitcode = run_clang(options, "cl", source);
    cl_program program =
        NEW(clCreateProgramWithBinary, context, 1, &device, &bitcode.size, (const unsigned char **)&bitcode.data, NULL);
    build_or_fail(program, "-x spir");
    cl_kernel kernel = NEW(clCreateKernel, program, "k");
    cl_uint got[LANES];
    ARG(kernel, 1, (cl_uint)3);
    run_kernel(kernel, LANES, LANES, got, sizeof got);
    EXPECT_EACH(got, LANES, wanted(i));
    OK(clReleaseKernel(kernel));
    OK(clReleaseProgram(program));
    free(bitcode.data);
    free(options);
    free(source);
}

static cl_uint three_rounds_of_all(size_t lane) { return (void)lane, 3 * LANES; }

// The optimiser gives each pair of loops one header.
TEST(nested_loops_with_one_header) {
    static const char *const loops[] = {
        "uint round = 0; do { do; while (atomic_inc(o + lane) % (lane + 1)); sum += sub_group_reduce_add(1); } while "
        "(++round < n);",
        "uint round = 0; do { do; while (lane != sub_group_broadcast_first(lane)); sum += sub_group_reduce_add(1); } "
        "while (++round < n);",
        "uint round = 0; do { uint i = 0; do sum += 8 * (sub_group_non_uniform_reduce_add(1) == 8); while (++i <= "
        "lane); } while (++round < n);",
    };
    for (size_t i = 0; i < COUNT(loops); i++) {
        expect_results("-O2", loops[i], three_rounds_of_all);
        expect_results("-O0", loops[i], three_rounds_of_all);
    }
}

static cl_uint seven_rounds(size_t lane) { return 7 + 100 * (cl_uint)lane; }

// This loop has two back edges too, but its sub-group function needs all work-items in every round.
TEST(one_loop_with_two_back_edges) {
    expect_results("-O2",
                   "uint left = lane; while (sub_group_any(left > 0)) { sum++; if (left) { atomic_inc(o + lane); "
                   "left--; sum += 100; } }",
                   seven_rounds);
}

// Clang's SPIR-V puts the code after this loop before its body.
TEST(the_order_of_blocks_in_spirv_means_nothing) {
    Bytes il = run_clang("--target=spirv64v1.3 -cl-std=CL2.0 -O0", "cl",
                         "kernel void k(global uint *o) {"
                         "    uint g = get_global_id(0), i = 0; while (i < g % 3) i++;"
                         "    o[g] = sub_group_reduce_add(1u) - get_sub_group_size() + i; }");
    cl_program program = build_il(il, "");
    EXPECT_RESULTS(program, i % 3);
    OK(clReleaseProgram(program));
}
