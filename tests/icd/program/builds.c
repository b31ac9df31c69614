// Tests the calls that create, build, compile and link programs: their errors, callbacks and queries, with several
// threads and several devices.
#include "tests/harness/programs.h"

#include <pthread.h>
#include <semaphore.h>

static void expect_text(char *got, const char *want) {
    assert_string_equal(got, want);
    free(got);
}

TEST(source_is_joined_without_null_characters) {
    const char *pieces[] = {"kernel void k(global uint *o) unused", "{ o[get_global_id(0)] =\0",
                            " get_global_id(0); }"};
    cl_program program = NEW(clCreateProgramWithSource, context, 3, pieces, (size_t[]){30, 24, 0});
    expect_text(INFO_TEXT(clGetProgramInfo, program, CL_PROGRAM_SOURCE),
                "kernel void k(global uint *o) { o[get_global_id(0)] = get_global_id(0); }");
    OK(try_build(program, NULL));
    expect_ramp(program, 1);
    OK(clReleaseProgram(program));
}

TEST(creation_errors) {
    const char *source = "", *none = NULL;
    EXPECT_REFUSED(CL_INVALID_VALUE, clCreateProgramWithSource, context, 0, &source, NULL);
    EXPECT_REFUSED(CL_INVALID_VALUE, clCreateProgramWithSource, context, 1, NULL, NULL);
    EXPECT_REFUSED(CL_INVALID_VALUE, clCreateProgramWithSource, context, 1, &none, NULL);
    EXPECT_REFUSED(CL_INVALID_CONTEXT, clCreateProgramWithSource, (cl_context)queue, 1, &source, NULL);
    EXPECT_REFUSED(CL_INVALID_VALUE, clCreateProgramWithBuiltInKernels, context, 1, &device, "k");
    EXPECT_REFUSED(CL_INVALID_VALUE, clCreateProgramWithIL, context, "x", 1);
}

TEST(queries_before_and_after_a_build) {
    cl_program program = load_program("kernel void first(void) {} void other(void) {} kernel void second(int a) {}");
    size_t size = 1;
    assert_int_equal(status_of(program), CL_BUILD_NONE);
    assert_int_equal(binary_type_of(program), CL_PROGRAM_BINARY_TYPE_NONE);
    assert_int_equal(INFO(size_t, clGetProgramInfo, program, CL_PROGRAM_BINARY_SIZES), 0);
    EXPECT(clGetProgramInfo(program, CL_PROGRAM_NUM_KERNELS, 0, NULL, &size), CL_INVALID_PROGRAM_EXECUTABLE);
    EXPECT_REFUSED(CL_INVALID_PROGRAM_EXECUTABLE, clCreateKernel, program, "first");

    OK(try_build(program, "-D A=1"));
    assert_int_equal(status_of(program), CL_BUILD_SUCCESS);
    assert_int_equal(binary_type_of(program), CL_PROGRAM_BINARY_TYPE_EXECUTABLE);
    assert_int_equal(INFO(size_t, clGetProgramInfo, program, CL_PROGRAM_NUM_KERNELS), 2);
    expect_text(INFO_TEXT(clGetProgramInfo, program, CL_PROGRAM_KERNEL_NAMES), "first;second");
    expect_text(INFO_TEXT(clGetProgramBuildInfo, program, device, CL_PROGRAM_BUILD_OPTIONS), "-D A=1");
    expect_text(build_log(program), "");
    OK(clGetProgramInfo(program, CL_PROGRAM_IL, 0, NULL, &size));
    assert_int_equal(size, 0);
    EXPECT(clGetProgramBuildInfo(program, NULL, CL_PROGRAM_BUILD_LOG, 0, NULL, &size), CL_INVALID_DEVICE);
    OK(clReleaseProgram(program));
}

TEST(a_program_is_built_again_only_without_kernels) {
    cl_program program = build_program(RAMP("i * FACTOR"), "-DFACTOR=2");
    cl_kernel kernel = NEW(clCreateKernel, program, "k");
    EXPECT(try_build(program, "-DFACTOR=3"), CL_INVALID_OPERATION);
    expect_ramp(program, 2);
    OK(clReleaseKernel(kernel));

    EXPECT(try_build(program, ""), CL_BUILD_PROGRAM_FAILURE);
    EXPECT_CONTAINS(last_error_reason(), "FACTOR");
    assert_int_equal(status_of(program), CL_BUILD_ERROR);
    EXPECT_REFUSED(CL_INVALID_PROGRAM_EXECUTABLE, clCreateKernel, program, "k");
    EXPECT(try_build(program, "-no-such-option"), CL_INVALID_BUILD_OPTIONS);
    OK(try_build(program, "-DFACTOR=3"));
    expect_ramp(program, 3);
    OK(clReleaseProgram(program));
}

TEST(build_argument_errors) {
    cl_program program = load_program(RAMP("i"));
    EXPECT(clBuildProgram(program, 1, NULL, "", NULL, NULL), CL_INVALID_VALUE);
    EXPECT(clBuildProgram(program, 0, &device, "", NULL, NULL), CL_INVALID_VALUE);
    EXPECT(clBuildProgram(program, 0, NULL, "", NULL, program), CL_INVALID_VALUE);
    EXPECT(clBuildProgram(program, 1, (cl_device_id[]){NULL}, "", NULL, NULL), CL_INVALID_DEVICE);
    EXPECT(clCompileProgram(program, 0, NULL, "", 1, &program, NULL, NULL, NULL), CL_INVALID_VALUE);
    EXPECT_REFUSED(CL_INVALID_VALUE, clLinkProgram, context, 0, NULL, "", 0, NULL, NULL, NULL);
    EXPECT_REFUSED(CL_INVALID_OPERATION, clLinkProgram, context, 0, NULL, "", 1, &program, NULL, NULL);
    assert_int_equal(status_of(program), CL_BUILD_NONE);
    OK(clReleaseProgram(program));
}

TEST(headers_objects_and_libraries) {
    cl_program headers[] = {load_program("uint scale(uint);"), load_program("#error the first of a name is used")};
    cl_program user = load_program("#include \"lib/scale.h\"\n" RAMP("scale(i)"));
    OK(clCompileProgram(user, 0, NULL, NULL, 2, headers, (const char *[]){"lib/scale.h", "lib/scale.h"}, NULL, NULL));
    assert_int_equal(binary_type_of(user), CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT);
    EXPECT_REFUSED(CL_INVALID_PROGRAM_EXECUTABLE, clCreateKernel, user, "k");

    cl_program object = compile_source("uint scale(uint x) { return 7 * x; }", NULL);
    cl_program library = NEW(clLinkProgram, context, 0, NULL, "-create-library", 1, &object, NULL, NULL);
    assert_int_equal(binary_type_of(library), CL_PROGRAM_BINARY_TYPE_LIBRARY);
    cl_program linked = NEW(clLinkProgram, context, 1, &device, NULL, 2, (cl_program[]){user, library}, NULL, NULL);
    expect_ramp(linked, 7);
    EXPECT(try_build(linked, ""), CL_INVALID_OPERATION);
    EXPECT_REFUSED(CL_INVALID_OPERATION, clLinkProgram, context, 0, NULL, "", 2, (cl_program[]){user, linked}, NULL,
                   NULL);
    EXPECT_REFUSED(CL_INVALID_LINKER_OPTIONS, clLinkProgram, context, 0, NULL, "-no-such-option", 1, &user, NULL, NULL);

    cl_program failed =
        CREATE_WITH_STATUS(CL_LINK_PROGRAM_FAILURE, clLinkProgram, context, 0, NULL, "", 1, &user, NULL, NULL);
    char *log = build_log(failed);
    EXPECT_CONTAINS(log, "scale");
    free(log);
    cl_program all[] = {headers[0], headers[1], user, object, library, linked, failed};
    for (size_t i = 0; i < COUNT(all); i++) OK(clReleaseProgram(all[i]));
}

typedef struct Notice {
    sem_t may_return, arrived;
    pthread_t thread;
    cl_build_status status;
} Notice;

static void CL_CALLBACK notice_build(cl_program program, void *data) {
    Notice *notice = data;
    notice->thread = pthread_self();
    clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_STATUS, sizeof notice->status, &notice->status, NULL);
    sem_wait(&notice->may_return);
    sem_post(&notice->arrived);
}

// The callback cannot return before clBuildProgram has.
static cl_build_status build_with_callback(cl_program program, const char *options) {
    static Notice notice;
    sem_init(&notice.may_return, 0, 0);
    sem_init(&notice.arrived, 0, 0);
    OK(clBuildProgram(program, 0, NULL, options, notice_build, &notice));
    sem_post(&notice.may_return);
    sem_wait(&notice.arrived);
    assert_false(pthread_equal(notice.thread, pthread_self()));
    return notice.status;
}

TEST(a_callback_makes_the_build_asynchronous) {
    cl_program program = load_program(RAMP("i * FACTOR"));
    assert_int_equal(build_with_callback(program, NULL), CL_BUILD_ERROR);
    assert_int_equal(build_with_callback(program, "-DFACTOR=5"), CL_BUILD_SUCCESS);
    expect_ramp(program, 5);
    OK(clReleaseProgram(program));
}

TEST(bad_options_are_refused_at_once_despite_a_callback) {
    cl_program program = compile_source(RAMP("i"), NULL);
    EXPECT_REFUSED(CL_INVALID_LINKER_OPTIONS, clLinkProgram, context, 0, NULL, "-DA", 1, &program, notice_build, NULL);
    EXPECT(clBuildProgram(program, 0, NULL, "-create-library", notice_build, NULL), CL_INVALID_BUILD_OPTIONS);
    OK(clReleaseProgram(program));
}

static void *build_and_run_ramp(void *factor) {
    char *options = format_text("-DFACTOR=%zu", (size_t)factor);
    build_and_expect_ramp(RAMP("i * FACTOR"), options, (cl_uint)(size_t)factor);
    free(options);
    return NULL;
}

TEST(threads_build_at_once) {
    pthread_t threads[6];
    for (size_t i = 0; i < COUNT(threads); i++)
        pthread_create(&threads[i], NULL, build_and_run_ramp, (void *)(20 + i / 2));
    for (size_t i = 0; i < COUNT(threads); i++) pthread_join(threads[i], NULL);
}

TEST(each_build_has_its_own_variables) {
    const char *source = "global uint factor = 2;\n" RAMP("i * factor") "kernel void grow(void) { factor++; }";
    cl_program programs[] = {build_program(source, "-cl-std=CL3.0"), build_program(source, "-cl-std=CL3.0")};
    assert_true(INFO(size_t, clGetProgramBuildInfo, programs[0], device, CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE) >=
                4);
    cl_kernel grow = NEW(clCreateKernel, programs[0], "grow");
    launch(grow, 1, 1);
    OK(clReleaseKernel(grow));
    expect_ramp(programs[0], 3);
    expect_ramp(programs[1], 2);
    OK(try_build(programs[0], "-cl-std=CL3.0"));
    expect_ramp(programs[0], 2);
    for (size_t i = 0; i < COUNT(programs); i++) OK(clReleaseProgram(programs[i]));
}

TEST(devices_are_built_for_one_by_one) {
    cl_device_id devices[2];
    cl_device_partition_property one_core[] = {CL_DEVICE_PARTITION_BY_COUNTS, 1, CL_DEVICE_PARTITION_BY_COUNTS_LIST_END,
                                               0};
    skip_on_one_core();
    for (int i = 0; i < 2; i++) OK(clCreateSubDevices(device, one_core, 1, &devices[i], NULL));
    cl_context both = NEW(clCreateContext, NULL, 2, devices, NULL, NULL);
    cl_command_queue second = NEW(clCreateCommandQueueWithProperties, both, devices[1], NULL);
    cl_program program = NEW(clCreateProgramWithSource, both, 1, (const char *[]){"kernel void k(ARGUMENTS) {}"}, NULL);

    OK(clBuildProgram(program, 1, &devices[0], "-DARGUMENTS=void", NULL, NULL));
    assert_int_equal(INFO(cl_build_status, clGetProgramBuildInfo, program, devices[1], CL_PROGRAM_BUILD_STATUS),
                     CL_BUILD_NONE);
    cl_kernel kernel = NEW(clCreateKernel, program, "k");
    EXPECT(clEnqueueNDRangeKernel(second, kernel, 1, NULL, &(size_t){1}, NULL, 0, NULL, NULL),
           CL_INVALID_PROGRAM_EXECUTABLE);
    EXPECT(clGetKernelWorkGroupInfo(kernel, NULL, CL_KERNEL_WORK_GROUP_SIZE, 0, NULL, NULL), CL_INVALID_DEVICE);
    OK(clReleaseKernel(kernel));
    OK(clBuildProgram(program, 1, &devices[1], "-DARGUMENTS=\"int a\"", NULL, NULL));
    EXPECT_REFUSED(CL_INVALID_KERNEL_DEFINITION, clCreateKernel, program, "k");

    OK(clReleaseProgram(program));
    OK(clReleaseCommandQueue(second));
    OK(clReleaseContext(both));
    for (int i = 0; i < 2; i++) OK(clReleaseDevice(devices[i]));
}

TEST(a_sub_device_runs_what_was_built_for_its_parent) {
    cl_device_id devices[] = {NULL, device};
    cl_device_partition_property one_core[] = {CL_DEVICE_PARTITION_BY_COUNTS, 1, CL_DEVICE_PARTITION_BY_COUNTS_LIST_END,
                                               0};
    skip_on_one_core();
    OK(clCreateSubDevices(device, one_core, 1, devices, NULL));
    cl_context both = NEW(clCreateContext, NULL, 2, devices, NULL, NULL);
    cl_command_queue child = NEW(clCreateCommandQueueWithProperties, both, devices[0], NULL);
    cl_program program = NEW(clCreateProgramWithSource, both, 1, (const char *[]){RAMP("7")}, NULL);
    OK(clBuildProgram(program, 1, &device, NULL, NULL, NULL));
    assert_int_equal(INFO(cl_build_status, clGetProgramBuildInfo, program, devices[0], CL_PROGRAM_BUILD_STATUS),
                     CL_BUILD_SUCCESS);

    cl_uint got = 0;
    cl_kernel kernel = NEW(clCreateKernel, program, "k");
    OK(clSetKernelArgSVMPointer(kernel, 0, &got));
    OK(clEnqueueTask(child, kernel, 0, NULL, NULL));
    OK(clFinish(child));
    assert_int_equal(got, 7);
    OK(clReleaseKernel(kernel));
    OK(clReleaseProgram(program));
    OK(clReleaseCommandQueue(child));
    OK(clReleaseContext(both));
    OK(clReleaseDevice(devices[0]));
}
