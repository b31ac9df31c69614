// Tests programs made with clCreateProgramWithIL: queries, specialisation constants, linking, binaries and the cache.
#include "tests/harness/programs.h"
#include "tests/compiler/front/spirv/harness/modules.h"

#include <pthread.h>
#include <spirv/unified1/spirv.h>

static const Kernel triple = {.body = "%r = OpIMul %uint %i %c3; OpStore %mine %r"};

static bool has_extension(const char *name) {
    char *names = INFO_TEXT(clGetDeviceInfo, device, CL_DEVICE_EXTENSIONS);
    bool found = strstr(names, name);
    free(names);
    return found;
}

TEST(the_device_lists_what_it_takes) {
    char *versions = INFO_TEXT(clGetDeviceInfo, device, CL_DEVICE_IL_VERSION);
    assert_string_equal(versions, "SPIR-V_1.0 SPIR-V_1.1 SPIR-V_1.2 SPIR-V_1.3 SPIR-V_1.4 SPIR-V_1.5 SPIR-V_1.6");
    free(versions);
    cl_name_version listed[7];
    OK(clGetDeviceInfo(device, CL_DEVICE_ILS_WITH_VERSION, sizeof listed, listed, NULL));
    assert_string_equal(listed[6].name, "SPIR-V");
    assert_int_equal(listed[6].version, CL_MAKE_VERSION(1, 6, 0));
    assert_true(has_extension("cl_khr_il_program"));
    const char *sets[4];
    OK(clGetDeviceInfo(device, CL_DEVICE_SPIRV_EXTENDED_INSTRUCTION_SETS_KHR, sizeof sets, (void *)sets, NULL));
    assert_string_equal(sets[0], "OpenCL.std");
    assert_string_equal(sets[1], "OpenCL.DebugInfo.100");

    cl_uint capabilities[128];
    size_t size = 0, doubles = 0, shaders = 0, hints = 0;
    OK(clGetDeviceInfo(device, CL_DEVICE_SPIRV_CAPABILITIES_KHR, sizeof capabilities, capabilities, &size));
    for (size_t i = 0; i < size / sizeof *capabilities; i++) {
        doubles += capabilities[i] == SpvCapabilityFloat64;
        shaders += capabilities[i] == SpvCapabilityShader;
        hints += capabilities[i] == SpvCapabilityUniformDecoration;
    }
    assert_int_equal(doubles, 1);
    assert_int_equal(shaders, 0);
    assert_int_equal(hints, 1);
}

TEST(the_module_is_kept_and_runs_in_either_byte_order) {
    Bytes il = assemble_kernel(triple);
    cl_program program = NEW(EXTENSION(clCreateProgramWithILKHR), context, il.data, il.size);
    char *kept = INFO_TEXT(clGetProgramInfo, program, CL_PROGRAM_IL);
    assert_memory_equal(kept, il.data, il.size);
    free(kept);
    build_or_fail(program, "-D IGNORED -cl-std=CL2.0");
    EXPECT_ONCE(through_binary(program), 3 * i);

    uint32_t *words = (uint32_t *)il.data;
    for (size_t i = 0; i < il.size / sizeof *words; i++) words[i] = __builtin_bswap32(words[i]);
    EXPECT_ONCE(build_il(il, ""), 3 * i);
}

TEST(every_version_builds) {
    for (char version[] = "1.0"; version[2] <= '6'; version[2]++) {
        Bytes il = assemble_kernel(triple);
        il.data[5] = version[2] - '0';
        EXPECT_ONCE(build_il(il, ""), 3 * i);
    }
}

// o[i] = flag ? i * factor + (uint)scale + (big >> 32) : 0, in groups of `size`.
static const Kernel specialised = {
    .decorations = "OpExecutionModeId %k LocalSizeId %size %c1 %c1; OpDecorate %factor SpecId 1;"
                   "OpDecorate %flag SpecId 2; OpDecorate %scale SpecId 3; OpDecorate %big SpecId 40;"
                   "OpDecorate %size SpecId 5",
    .declarations =
        "%factor = OpSpecConstant %uint 5; %flag = OpSpecConstantTrue %bool; %size = OpSpecConstant %uint 1;"
        "%scale = OpSpecConstant %float 2; %big = OpSpecConstant %ulong 0; %c32 = OpConstant %uint 32;"
        "%twice = OpSpecConstantOp %uint IMul %factor %c2",
    .body =
        "%a = OpIMul %uint %i %twice; %b = OpConvertFToU %uint %scale; %high = OpShiftRightLogical %ulong %big %c32;"
        "%c = OpUConvert %uint %high; %ab = OpIAdd %uint %a %b; %abc = OpIAdd %uint %ab %c;"
        "%r = OpSelect %uint %flag %abc %c0; OpStore %mine %r",
};

#define SPECIALISE(program, id, type, value)                                                                           \
    OK(clSetProgramSpecializationConstant(program, id, sizeof(type), &(type){value}))

TEST(specialisation_constants_act_at_the_next_build) {
    cl_program program = build_il(assemble_kernel(specialised), "");
    SPECIALISE(program, 1, cl_uint, 9);
    SPECIALISE(program, 1, cl_uint, 7);
    SPECIALISE(program, 3, cl_float, 100.5f);
    SPECIALISE(program, 40, cl_ulong, 1000ULL << 32);
    SPECIALISE(program, 2, cl_uchar, 0x80);
    SPECIALISE(program, 5, cl_uint, ITEMS);
    EXPECT_RESULTS(program, 10 * i + 2);
    build_or_fail(program, "");
    EXPECT_RESULTS(program, 14 * i + 1100);

    size_t required[3];
    cl_kernel kernel = NEW(clCreateKernel, program, "k");
    OK(clGetKernelWorkGroupInfo(kernel, device, CL_KERNEL_COMPILE_WORK_GROUP_SIZE, sizeof required, required, NULL));
    assert_int_equal(required[0], ITEMS);
    OK(clReleaseKernel(kernel));

    SPECIALISE(program, 2, cl_uchar, 0);
    build_or_fail(program, "");
    EXPECT_ONCE(program, 0);
}

TEST(bad_specialisations_are_refused) {
    cl_program program = load_il(assemble_kernel(specialised)), source = load_program("kernel void k(void) {}");
    cl_ulong value = 0;
    EXPECT(clSetProgramSpecializationConstant(program, 4, 4, &value), CL_INVALID_SPEC_ID);
    EXPECT(clSetProgramSpecializationConstant(program, 1, 8, &value), CL_INVALID_VALUE);
    EXPECT(clSetProgramSpecializationConstant(program, 2, 4, &value), CL_INVALID_VALUE);
    EXPECT(clSetProgramSpecializationConstant(program, 1, 4, NULL), CL_INVALID_VALUE);
    EXPECT(clSetProgramSpecializationConstant(source, 1, 4, &value), CL_INVALID_PROGRAM);
    OK(clReleaseProgram(program));
    OK(clReleaseProgram(source));
}

static cl_program compiled(cl_program program) {
    OK(clCompileProgram(program, 0, NULL, "", 0, NULL, NULL, NULL, NULL));
    return program;
}

static const Kernel caller = {
    .decorations = "OpDecorate %square LinkageAttributes \"square\" Import",
    .functions = "%square = OpFunction %uint None %unary; %x = OpFunctionParameter %uint; OpFunctionEnd",
    .body = "%r = OpFunctionCall %uint %square %i; OpStore %mine %r",
};

static cl_program define_square(const char *linkage) {
    char *text = format_text(
        "OpCapability Addresses; OpCapability Kernel; OpCapability Linkage; OpExtension \"SPV_KHR_linkonce_odr\";"
        "OpMemoryModel Physical64 OpenCL; OpDecorate %%square LinkageAttributes \"square\" %s;"
        "%%uint = OpTypeInt 32 0; %%unary = OpTypeFunction %%uint %%uint; %%square = OpFunction %%uint None %%unary;"
        "%%x = OpFunctionParameter %%uint; %%entry = OpLabel; %%r = OpIMul %%uint %%x %%x; OpReturnValue %%r;"
        "OpFunctionEnd",
        linkage);
    cl_program program = compiled(load_il(assemble("1.0", text)));
    free(text);
    return program;
}

TEST(modules_link_with_each_other_and_with_source) {
    expect_build_failure(load_il(assemble_kernel(caller)), CL_BUILD_PROGRAM_FAILURE, "undefined function 'square'");
    cl_program modules[] = {compiled(load_il(assemble_kernel(caller))), define_square("Export")};
    EXPECT_ONCE(link_programs(modules, 2), i * i);
    cl_program mixed[] = {compiled(load_il(assemble_kernel(caller))),
                          compiled(load_program("uint square(uint x) { return x * x + 1; }"))};
    EXPECT_ONCE(link_programs(mixed, 2), i * i + 1);
}

TEST(a_link_once_definition_may_repeat_and_come_before_its_use) {
    cl_program modules[] = {compiled(load_program("")), define_square("LinkOnceODR"), define_square("LinkOnceODR"),
                            compiled(load_il(assemble_kernel(caller)))};
    EXPECT_ONCE(link_programs(modules, COUNT(modules)), i * i);
}

TEST(options_shape_the_kernel) {
    cl_program program = build_il(assemble_kernel(triple), "-cl-kernel-arg-info -cl-uniform-work-group-size");
    cl_kernel kernel = NEW(clCreateKernel, program, "k");
    char *name = INFO_TEXT(clGetKernelArgInfo, kernel, 0, CL_KERNEL_ARG_NAME);
    assert_string_equal(name, "o");
    free(name);
    assert_int_equal(INFO(cl_uint, clGetKernelArgInfo, kernel, 0, CL_KERNEL_ARG_ADDRESS_QUALIFIER),
                     CL_KERNEL_ARG_ADDRESS_GLOBAL);
    cl_mem buffer = make_buffer(ITEMS * sizeof(cl_uint), NULL);
    ARG(kernel, 0, buffer);
    EXPECT(try_launch(kernel, (Range){.global = {ITEMS}, .local = {8}}), CL_INVALID_WORK_GROUP_SIZE);
    OK(clReleaseKernel(kernel));

    EXPECT(try_build(program, "-no-such-option"), CL_INVALID_BUILD_OPTIONS);
    build_or_fail(program, "-g -cl-opt-disable");
    kernel = NEW(clCreateKernel, program, "k");
    ARG(kernel, 0, buffer);
    launch(kernel, ITEMS, 8);
    cl_uint got[ITEMS];
    read_buffer(buffer, got, sizeof got);
    EXPECT_EACH(got, ITEMS, 3 * i);
    OK(clReleaseKernel(kernel));
    OK(clReleaseMemObject(buffer));
    OK(clReleaseProgram(program));
}

PROCESS_TEST(a_second_build_comes_from_the_cache) {
    trace_in_scratch_folder();
    start_opencl();
    for (size_t round = 0; round < 2; round++) {
        EXPECT_ONCE(build_il(assemble_kernel(triple), ""), 3 * i);
        assert_int_equal(count_spans("cache hit", "build program"), round);
    }
    stop_opencl();
}

typedef struct Loading {
    Bytes il;
    cl_program program;
} Loading;

static void *load_while_cancelled(void *data) {
    Loading *loading = data;
    pthread_cancel(pthread_self());
    loading->program = clCreateProgramWithIL(context, loading->il.data, loading->il.size, NULL);
    pthread_testcancel();
    return NULL;
}

PROCESS_TEST(a_thread_is_not_cancelled_while_its_module_is_read, "WEFTCL_CACHE=off") {
    start_opencl();
    Loading loading = {assemble_kernel(triple), NULL};
    pthread_t thread;
    void *result;
    assert_int_equal(pthread_create(&thread, NULL, load_while_cancelled, &loading), 0);
    assert_int_equal(pthread_join(thread, &result), 0);
    assert_ptr_equal(result, PTHREAD_CANCELED);
    assert_non_null(loading.program);
    free(loading.il.data);
    build_or_fail(loading.program, "");
    EXPECT_ONCE(loading.program, 3 * i);
}
