// Tests what check mode says of failed calls, of calls and builds that WeftCL forgives, and of leaks.
#include "tests/harness/programs.h"
#include "tests/runtime/check/harness/scenario.h"

#include <sys/wait.h>
#include <unistd.h>

#define NOTE "weftcl: note: "

static void fail_or_probe(bool bad) {
    EXPECT(clGetDeviceInfo(device, 0x4000, 0, NULL, &(size_t){0}), CL_INVALID_VALUE);
    EXPECT(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ACCELERATOR, 0, NULL, &(cl_uint){0}), CL_DEVICE_NOT_FOUND);
    EXPECT(clReleaseMemObject(NULL), CL_INVALID_MEM_OBJECT);
    for (size_t i = 1; bad && i < 100; i++)
        EXPECT(clEnqueueFillBuffer(queue, buffer, "x", 1, i, SIZE, 0, NULL, NULL), CL_INVALID_VALUE);
}

SCENARIO(a_failed_call_is_a_note, NOTE "clEnqueueFillBuffer: CL_INVALID_VALUE: 1024 bytes at offset 1 do not fit") {
    fail_or_probe(bad);
}

SCENARIO_WITH("WEFTCL_STRICT=calls", a_failed_call_can_be_a_fault, "weftcl: failed call\n  clEnqueueFillBuffer") {
    fail_or_probe(bad);
}

SCENARIO(a_release_too_many, INVALID, "released more often than retained") {
    cl_mem parent = make_buffer(SIZE, NULL);
    cl_mem part = NEW(clCreateSubBuffer, parent, 0, CL_BUFFER_CREATE_TYPE_REGION, &(cl_buffer_region){0, HALF});
    OK(clReleaseMemObject(parent));
    if (bad) EXPECT(clReleaseMemObject(parent), CL_INVALID_MEM_OBJECT);
    OK(clReleaseMemObject(part));
}

SCENARIO(a_second_free, INVALID, "clSVMFree", "already freed") {
    void *shared = clSVMAlloc(context, 0, SIZE, 0);
    for (int i = 0; i <= bad; i++) clSVMFree(context, shared);
}

SCENARIO(svm_of_another_context, INVALID, "SVM of another context") {
    cl_context owner = NEW(clCreateContext, NULL, 1, &device, NULL, NULL);
    void *shared = clSVMAlloc(bad ? owner : context, 0, SIZE, 0);
    OK(clEnqueueSVMMemFill(queue, shared, "x", 1, SIZE, 0, NULL, NULL));
    OK(clFinish(queue));
    clSVMFree(bad ? owner : context, shared);
    OK(clReleaseContext(owner));
}

SCENARIO(an_unmap_of_svm_without_a_map, INVALID, "no mapping starts") {
    char *shared = clSVMAlloc(context, 0, SIZE, 0);
    if (!bad) OK(clEnqueueSVMMap(queue, CL_FALSE, CL_MAP_READ, shared, SIZE, 0, NULL, NULL));
    OK(clEnqueueSVMUnmap(queue, shared, 0, NULL, NULL));
    OK(clFinish(queue));
    clSVMFree(context, shared);
}

static cl_mem make_image(cl_channel_order order) {
    cl_image_desc description = {CL_MEM_OBJECT_IMAGE2D, 4, .image_height = 4};
    return release_later(NEW(clCreateImage, context, 0, &(cl_image_format){order, CL_FLOAT}, &description, NULL));
}

static void launch_with_images(cl_mem depth, cl_mem target) {
    cl_kernel kernel = kernel_for_test("kernel void k(image2d_depth_t a, write_only image2d_t b) {}", "-cl-std=CL2.0");
    ARG(kernel, 0, depth);
    ARG(kernel, 1, target);
    launch(kernel, 1, 1);
}

SCENARIO(one_image_read_and_written, INVALID, "the same image") {
    cl_mem depth = make_image(CL_DEPTH);
    launch_with_images(depth, bad ? depth : make_image(CL_R));
}

SCENARIO(a_colour_image_for_a_depth_image, INVALID, "not CL_DEPTH") {
    launch_with_images(make_image(bad ? CL_R : CL_DEPTH), make_image(CL_R));
}

SCENARIO(a_constant_buffer_past_the_limit, INVALID, "constant buffer") {
    cl_kernel kernel = kernel_for_test("kernel void k(constant int *table) {}", "");
    ARG(kernel, 0, release_later(make_buffer(DEVICE_INFO(cl_ulong, CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE) + bad, NULL)));
    launch(kernel, 1, 1);
}

SCENARIO(replays_overlap_without_the_flag, INVALID, "CL_COMMAND_BUFFER_SIMULTANEOUS_USE_KHR") {
    cl_command_buffer_properties_khr properties[] = {CL_COMMAND_BUFFER_FLAGS_KHR,
                                                     bad ? 0 : CL_COMMAND_BUFFER_SIMULTANEOUS_USE_KHR, 0};
    cl_command_buffer_khr commands = NEW(EXTENSION(clCreateCommandBufferKHR), 1, &unordered_queue, properties);
    OK(EXTENSION(clFinalizeCommandBufferKHR)(commands));
    for (int i = 0; i < 2; i++) OK(EXTENSION(clEnqueueCommandBufferKHR)(0, NULL, commands, 0, NULL, NULL));
    OK(EXTENSION(clReleaseCommandBufferKHR)(commands));
}

static void CL_CALLBACK finish_other_queue(cl_event event, cl_int status, void *finishes) {
    (void)event, (void)status;
    (finishes ? clFinish : clFlush)(other_queue);
}

SCENARIO(a_callback_blocks, NOTE "clFinish: a blocking call") {
    cl_event gate = make_gate();
    OK(clSetEventCallback(gate, CL_COMPLETE, finish_other_queue, bad ? gate : NULL));
    OK(clSetUserEventStatus(gate, CL_COMPLETE));
}

SCENARIO(a_flag_that_is_only_for_a_query, NOTE "clCreateBuffer: CL_MEM_KERNEL_READ_AND_WRITE is only for") {
    OK(clReleaseMemObject(NEW(clCreateBuffer, context, bad ? CL_MEM_KERNEL_READ_AND_WRITE : 0, 4, NULL)));
}

static void build(const char *source, const char *options) { OK(clReleaseProgram(build_program(source, options))); }

SCENARIO(a_vendors_option, NOTE "clBuildProgram: OpenCL has no such option: -cl-nv-verbose") {
    build("kernel void k() {}", bad ? "-cl-nv-verbose" : "-w -I . -DA -cl-std=CL1.2 -cl-mad-enable");
}

SCENARIO(half_without_its_pragma, NOTE, "a strict compiler refuses the source: <source>:4") {
    build("#if PRAGMA\n#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n#endif\nkernel void k(global half *h) { h[0] += "
          "h[1]; }",
          bad ? "-DPRAGMA=0" : "-DPRAGMA=1");
}

SCENARIO(an_atomic_of_64_bits_under_the_name_for_32, NOTE, "a strict compiler refuses the source") {
    build("kernel void k(global long *sum) { ADD(sum, 1); }", bad ? "-DADD=atomic_add" : "-DADD=atom_add");
}

SCENARIO(incompatible_pointers_even_with_warnings_off, NOTE, "incompatible pointer types") {
    build("kernel void k(global int *a) { global T *b = a; *b = 1; }", bad ? "-w -DT=float" : "-w -DT=int");
}

SCENARIO(an_undefined_function_that_is_never_reached, NOTE, "special") {
    build("int special(int); int pick(int m) { return m ? CALL : 2; } kernel void k(global int *a) { *a = pick(0); }",
          bad ? "-DCALL=special(1)" : "-DCALL=1");
}

#define USES_HELPER "LINKAGE int NAME(int x) { return x; } kernel void k(global int *a) { *a = NAME(1); }"

SCENARIO_WITH("WEFTCL_STRICT=portability", plain_inline, "weftcl: code that other drivers may refuse", "not static") {
    build(USES_HELPER, bad ? "-DNAME=same -DLINKAGE=inline" : "-DNAME=same -DLINKAGE=\"static inline\"");
}

SCENARIO_WITH("WEFTCL_STRICT=portability", the_name_of_a_built_in, "the name of a built-in: clamp") {
    build(USES_HELPER, bad ? "-DNAME=clamp -DLINKAGE=" : "-DNAME=clam -DLINKAGE=");
}

// It gives what the child printed. The driver must load in the child, since a forked one's leaks are not counted.
static char *exit_with_leaks(size_t buffer_count, int wanted_status) {
    begin_capture(STDERR_FILENO);
    pid_t child = fork();
    if (!child) {
        start_opencl();
        static cl_mem leaked[1024];
        for (size_t i = 0; i < buffer_count; i++) leaked[i] = make_buffer(1, NULL);
        if (buffer_count) OK(clEnqueueFillBuffer(queue, leaked[0], "x", 1, 0, 1, 0, NULL, NULL));
        stop_opencl();
        exit(0); // NOLINT(concurrency-mt-unsafe)
    }
    int status;
    waitpid(child, &status, 0);
    char *text = free_later(end_capture());
    CHECK(WIFEXITED(status) && WEXITSTATUS(status) == wanted_status, "the status is %#x after:\n%s", status, text);
    return text;
}

PROCESS_TEST(only_many_leaks_get_a_note, "WEFTCL_CHECK=1", "WEFTCL_ON_FAULT=fail") {
    assert_string_equal(exit_with_leaks(3, 0), "");
    EXPECT_CONTAINS(exit_with_leaks(1024, 0),
                    NOTE "the host program exits without having released 1024 memory objects");
}

PROCESS_TEST(any_leak_can_be_a_fault, "WEFTCL_CHECK=1", "WEFTCL_ON_FAULT=fail", "WEFTCL_STRICT=leaks") {
    assert_string_equal(exit_with_leaks(0, 0), "");
    EXPECT_CONTAINS(exit_with_leaks(1, 66), "without having released 1 memory object\n");
}
