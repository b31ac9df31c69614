// Tests SPIR-V's capability SubgroupDispatch, with which a kernel requires a size or a number of sub-groups, and asks
// about the sub-groups of a block.
#include "tests/compiler/front/spirv/harness/modules.h"

TEST(the_sub_group_size_is_an_execution_mode) {
    EXPECT_KERNEL(32, .decorations = "OpExecutionMode %k SubgroupSize 32; OpDecorate %size BuiltIn SubgroupMaxSize",
                  .declarations = "%number = OpTypePointer Input %uint; %size = OpVariable %number Input",
                  .body = "%r = OpLoad %uint %size; OpStore %mine %r");
}

static size_t sub_group_info(cl_kernel kernel, cl_kernel_sub_group_info query, size_t input) {
    size_t answer;
    OK(clGetKernelSubGroupInfo(kernel, device, query, sizeof input, &input, sizeof answer, &answer, NULL));
    return answer;
}

static cl_int try_group(cl_kernel kernel, size_t items) {
    return clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &items, &items, 0, NULL, NULL);
}

// o[i] is the number of sub-groups, which have 8 work-items.
static cl_program load_demand(const char *mode) {
    char *decorations = format_text("OpExecutionMode %%k SubgroupSize 8; %s; OpDecorate %%demand SpecId 0;"
                                    "OpDecorate %%count BuiltIn NumEnqueuedSubgroups",
                                    mode);
    return load_il(assemble_kernel((Kernel){
        .decorations = free_later(decorations),
        .declarations = "%number = OpTypePointer Input %uint; %count = OpVariable %number Input;"
                        "%demand = OpSpecConstant %uint 1",
        .body = "%r = OpLoad %uint %count; OpStore %mine %r",
    }));
}

static void expect_three_sub_groups(cl_program program) {
    EXPECT_RESULTS(program, 3);
    cl_kernel kernel = NEW(clCreateKernel, program, "k");
    assert_int_equal(sub_group_info(kernel, CL_KERNEL_COMPILE_NUM_SUB_GROUPS, 0), 3);
    assert_int_equal(sub_group_info(kernel, CL_KERNEL_MAX_NUM_SUB_GROUPS, 0), 3);
    assert_int_equal(sub_group_info(kernel, CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT, 3), 24);
    assert_int_equal(sub_group_info(kernel, CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT, 2), 0);

    cl_mem buffer = make_buffer(32 * sizeof(cl_uint), NULL);
    ARG(kernel, 0, buffer);
    OK(try_group(kernel, 17));
    OK(try_group(kernel, 24));
    EXPECT(try_group(kernel, 25), CL_INVALID_WORK_GROUP_SIZE);
    EXPECT(try_group(kernel, 16), CL_INVALID_WORK_GROUP_SIZE);
    EXPECT_CONTAINS(last_error_reason(), "requires 3 sub-groups");
    EXPECT(clEnqueueTask(queue, kernel, 0, NULL, NULL), CL_INVALID_WORK_GROUP_SIZE);
    OK(clReleaseMemObject(buffer));
    OK(clReleaseKernel(kernel));
    OK(clReleaseProgram(program));
}

TEST(a_kernel_demands_a_number_of_sub_groups) {
    cl_program program = load_demand("OpExecutionMode %k SubgroupsPerWorkgroup 3");
    build_or_fail(program, "");
    expect_three_sub_groups(through_binary(program));
}

TEST(the_number_may_be_a_specialisation_constant) {
    cl_program program = load_demand("OpExecutionModeId %k SubgroupsPerWorkgroupId %demand");
    OK(clSetProgramSpecializationConstant(program, 0, sizeof(cl_uint), &(cl_uint){3}));
    build_or_fail(program, "");
    expect_three_sub_groups(program);
}

// o[i] is the answer to a question about a block that does nothing.
static cl_program ask_block(const char *question) {
    char *body = format_text("%%r = %s %%child %%nothing %%c8 %%c4; OpStore %%mine %%r", question);
    Kernel kernel = {
        .declarations = "%generic = OpTypePointer Generic %uchar; %block = OpTypeFunction %void %generic;"
                        "%nothing = OpConstantNull %generic; %c8 = OpConstant %uint 8",
        .functions = "%child = OpFunction %void None %block; %captures = OpFunctionParameter %generic;"
                     "%start = OpLabel; OpReturn; OpFunctionEnd",
        .body = free_later(body),
    };
    return build_il(assemble_kernel(kernel), "");
}

PROCESS_TEST(a_block_is_asked_for_its_sub_groups, "WEFTCL_MAX_GROUP_SIZE=100") {
    start_opencl();
    cl_kernel like = build_kernel("kernel void k(void) {}", "");
    size_t lanes = sub_group_info(like, CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE, 100);
    EXPECT_ONCE(ask_block("OpGetKernelMaxNumSubgroups %uint"), (100 + lanes - 1) / lanes);
    EXPECT_ONCE(ask_block("OpGetKernelLocalSizeForSubgroupCount %uint %i"), i * lanes <= 100 ? i * lanes : 0);
    OK(clReleaseKernel(like));
    stop_opencl();
}
