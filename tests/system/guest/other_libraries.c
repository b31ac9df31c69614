// Tests the driver beside other libraries in the host's process, such as another LLVM or another OpenCL driver, and
// that its queries load no library.
#include "tests/system/guest/harness/guest.h"

#include <dlfcn.h>
#include <link.h>

PROCESS_TEST(the_host_may_have_its_own_llvm) {
    void *llvm = dlopen("libLLVM.so.22.1", RTLD_LAZY | RTLD_GLOBAL);
    CHECK(llvm, "%s", dlerror());
    // This is what fails when two copies of LLVM in one process register their options.
    void (*parse_options)(int, const char *const *, const char *) = dlsym(llvm, "LLVMParseCommandLineOptions");
    start_opencl();
    expect_working_driver();
    parse_options(2, (const char *[]){"host", "-x86-asm-syntax=intel"}, "");
    expect_working_driver();
}

// A second copy of WeftCL stands in for the other driver.
PROCESS_TEST(another_driver_works_and_its_handles_are_refused) {
    char *other = install_copy("other", "exec \"$real\" \"$@\""),
         *ours = format_text("%s/weftcl.icd", getenv("OCL_ICD_VENDORS"));
    assert_true(!chdir(other) && !symlink(ours, "ours.icd"));
    setenv("OCL_ICD_VENDORS", other, true);
    start_opencl();
    expect_working_driver();
    cl_mem foreign = make_buffer(1, NULL);
    cl_context first_context = context;
    cl_command_queue first_queue = queue;

    cl_platform_id both[2];
    cl_uint count;
    OK(clGetPlatformIDs(2, both, &count));
    assert_int_equal(count, 2);
    OK(clGetDeviceIDs(both[1], CL_DEVICE_TYPE_ALL, 1, &device, NULL));
    context = NEW(clCreateContext, NULL, 1, &device, NULL, NULL);
    queue = NEW(clCreateCommandQueue, context, device, 0);
    expect_working_driver();
    EXPECT(clEnqueueReadBuffer(queue, foreign, CL_TRUE, 0, 1, &(char){0}, 0, NULL, NULL), CL_INVALID_MEM_OBJECT);
    EXPECT_REFUSED(CL_INVALID_DEVICE, clCreateCommandQueue, first_context, device, 0);
    OK(clReleaseMemObject(foreign));
    OK(clReleaseCommandQueue(first_queue));
    OK(clReleaseContext(first_context));
    free(ours);
    free(other);
}

static int count_loads(struct dl_phdr_info *object, size_t size, void *count) {
    (void)size;
    *(unsigned long long *)count = object->dlpi_adds;
    return 1;
}

PROCESS_TEST(queries_load_no_library) {
    start_opencl();
    unsigned long long before, after;
    dl_iterate_phdr(count_loads, &before);
    for (cl_device_info query = CL_DEVICE_TYPE; query <= CL_DEVICE_LATEST_CONFORMANCE_VERSION_PASSED; query++)
        clGetDeviceInfo(device, query, 0, NULL, NULL);
    dl_iterate_phdr(count_loads, &after);
    assert_int_equal(after, before);
}

PROCESS_TEST(the_loader_may_close_the_driver_while_its_workers_live) {
    start_opencl();
    start_workers();
    Dl_info driver;
    assert_true(dladdr(extension_function("clFinish"), &driver));
    void *handle = dlopen(driver.dli_fname, RTLD_LAZY | RTLD_NOLOAD);
    assert_int_equal(dlclose(handle), 0);
    dlclose(handle); // for the loader
    start_workers();
}
