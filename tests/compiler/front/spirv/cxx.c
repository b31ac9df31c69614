// Tests kernels in C++ for OpenCL: templates, classes, and the constructors of program-scope variables.
#include "tests/compiler/front/spirv/harness/modules.h"

#define CXX "-cl-std=CLC++"

static bool has_constructors(cl_program program) {
    return INFO(cl_bool, clGetProgramInfo, program, CL_PROGRAM_SCOPE_GLOBAL_CTORS_PRESENT);
}

TEST(templates_classes_and_lambdas) {
    const char *source = SOURCE(
        template<int N> constexpr uint power(uint x) {
            return x * power<N - 1>(x);
        } template<> constexpr uint power<0>(uint) { return 1; } struct Writer {
            global uint &place;
            uint value;
            ~Writer() { place = value; }
        };
        kernel void k(global uint * o) {
            auto i = get_global_id(0);
            auto add = [&](uint x) { return x + popcount(7u); };
            Writer writer{o[i], add(power<3>(i)) + __OPENCL_CPP_VERSION__};
        });
    assert_int_equal(DEVICE_INFO(cl_version, CL_DEVICE_CXX_FOR_OPENCL_NUMERIC_VERSION_EXT), CL_MAKE_VERSION(1, 0, 0));
    cl_program program = build_program(source, CXX);
    assert_false(has_constructors(program));
    EXPECT_ONCE(program, i * i * i + 3 + 100);
    EXPECT_ONCE(build_program(source, "-cl-std=CLC++2021"), i * i * i + 3 + 202100);
}

#define COUNTER "extern uint made; struct Counter { uint n; Counter(float x) : n(++made * sqrt(x)) {} ~Counter() {} };"

static const char constructed[] = COUNTER SOURCE(
    uint made; Counter first(100), second(10000);
    kernel void k(global uint *o) { o[get_global_id(0)] = first.n + second.n + made; });

TEST(variables_are_constructed_once_before_the_first_kernel) {
    cl_program program = build_program(constructed, CXX);
    assert_true(has_constructors(program));
    assert_int_equal(INFO(size_t, clGetProgramInfo, program, CL_PROGRAM_NUM_KERNELS), 1);
    EXPECT_RESULTS(program, 10 + 200 + 2);
    EXPECT_RESULTS(program, 10 + 200 + 2);
    EXPECT_ONCE(through_binary(program), 10 + 200 + 2);
}

TEST(each_linked_object_has_its_constructors) {
    cl_program objects[] = {load_program(constructed), load_program(COUNTER "static Counter third(1);")};
    for (size_t i = 0; i < COUNT(objects); i++)
        OK(clCompileProgram(objects[i], 0, NULL, CXX, 0, NULL, NULL, NULL, NULL));
    EXPECT_ONCE(link_programs(objects, COUNT(objects)), 10 + 200 + 3);
}

PROCESS_TEST(constructors_run_in_check_mode, "WEFTCL_CHECK=1", "WEFTCL_ON_FAULT=fail") {
    start_opencl();
    EXPECT_ONCE(build_program(constructed, CXX), 10 + 200 + 2);
    stop_opencl();
}

PROCESS_TEST(constructors_run_when_debugging, "WEFTCL_DEBUG=1") {
    start_opencl();
    EXPECT_ONCE(build_program(constructed, CXX), 10 + 200 + 2);
    stop_opencl();
}

static const char unconstructible[] = "struct S { S() { release_event(create_user_event()); } } s; kernel void k() {}";

static cl_int run_on_new_queue(cl_kernel kernel) {
    cl_command_queue own = NEW(clCreateCommandQueue, context, device, CL_QUEUE_THREAD_LOCAL_EXEC_ENABLE_INTEL);
    cl_int status = clEnqueueTask(own, kernel, 0, NULL, NULL);
    OK(clReleaseCommandQueue(own));
    return status;
}

TEST(a_constructor_cannot_use_device_events) {
    cl_kernel kernel = build_kernel(unconstructible, CXX);
    OK(clEnqueueTask(queue, kernel, 0, NULL, NULL));
    EXPECT(clFinish(queue), CL_INVALID_OPERATION);
    OK(clReleaseKernel(kernel));
}

typedef struct Retry {
    cl_kernel kernel;
    int errors;
    cl_int status;
} Retry;

static void CL_CALLBACK retry_once(const char *reason, const void *details, size_t size, void *data) {
    (void)reason, (void)details, (void)size;
    Retry *retry = data;
    if (!retry->errors++) retry->status = run_on_new_queue(retry->kernel);
}

TEST(the_error_of_a_constructor_may_launch_the_program_again) {
    Retry retry = {0};
    OK(clReleaseContext(context));
    context = NEW(clCreateContext, NULL, 1, &device, retry_once, &retry);
    retry.kernel = build_kernel(unconstructible, CXX);
    EXPECT(run_on_new_queue(retry.kernel), CL_INVALID_OPERATION);
    EXPECT(retry.status, CL_INVALID_OPERATION);
    OK(clReleaseKernel(retry.kernel));
}

TEST(errors_have_their_place) {
    cl_program program = load_program("namespace n { int f(); }\nkernel void k(global int *o) { *o = n::f(); }");
    EXPECT(try_build(program, CXX), CL_BUILD_PROGRAM_FAILURE);
    char *log = build_log(program);
    EXPECT_CONTAINS(log, "<source>:2:37: error: undefined function");
    free(log);
    OK(clReleaseProgram(program));
}
