// Plays an ICD loader that follows version 2.0 of cl_khr_icd. It opens the driver itself, since the system's loader may
// be older, or may have dispatch data of its own.
#include "icd/common/entry_points.h"
#include "tests/harness/test.h"

#include <dlfcn.h>

typedef struct LoaderObject {
    const cl_icd_dispatch *dispatch;
    void *dispatch_data;
} LoaderObject;

static __typeof__(clIcdGetFunctionAddressForPlatformKHR) *get_function;
static __typeof__(clIcdSetPlatformDispatchDataKHR) *set_data;

#define DRIVER(name) ((__typeof__(&name))get_function(platform, #name))

// Loaders find the two functions by either of these ways.
static void *find_twice(void *driver, const char *name) {
    __typeof__(clGetExtensionFunctionAddress) *look_up = dlsym(driver, "clGetExtensionFunctionAddress");
    CHECK(look_up(name) && look_up(name) == dlsym(driver, name), "%s is not found", name);
    return look_up(name);
}

static void *open_driver(void) {
    char *path = free_later(read_file(free_later(format_text("%s/weftcl.icd", getenv("OCL_ICD_VENDORS"))), NULL));
    path[strcspn(path, "\n")] = '\0';
    void *driver = dlopen(path, RTLD_NOW);
    CHECK(driver, "%s", dlerror());
    get_function = find_twice(driver, "clIcdGetFunctionAddressForPlatformKHR");
    set_data = find_twice(driver, "clIcdSetPlatformDispatchDataKHR");
    __typeof__(clIcdGetPlatformIDsKHR) *get_platforms = find_twice(driver, "clIcdGetPlatformIDsKHR");
    OK(get_platforms(1, &platform, NULL));
    assert_string_equal(free_later(INFO_TEXT(DRIVER(clGetPlatformInfo), platform, CL_PLATFORM_NAME)), "WeftCL");
    return driver;
}

static void expect_slot(const char *name, const void *slot) {
    CHECK(get_function(platform, name), "%s is not found", name);
    if (!strcmp(name, "clGetPlatformIDs") || !strcmp(name, "clUnloadCompiler"))
        assert_int_equal((intptr_t)slot, 0x4F50454E434C3331);
    else
        CHECK(get_function(platform, name) == slot, "%s differs from its slot", name);
}

PROCESS_TEST(the_table_is_tagged_and_each_slot_is_found_by_name) {
    open_driver();
    const cl_icd_dispatch *table = ((LoaderObject *)platform)->dispatch;
#define EXPECT_SLOT(name, ...) expect_slot(#name, table->name);
    CORE_ENTRY_POINTS(EXPECT_SLOT)
    FISSION_ENTRY_POINTS(EXPECT_SLOT)
    REFUSED_ENTRY_POINTS(EXPECT_SLOT)
    WINDOWS_ENTRY_POINTS(EXPECT_SLOT)
    EXPECT_SLOT(clGetKernelSubGroupInfoKHR)
    assert_non_null(get_function(platform, "clGetKernelSuggestedLocalWorkSize"));
    assert_null(get_function(platform, "clNoSuchFunction"));
    assert_null(get_function(platform, NULL));
    assert_null(get_function(NULL, "clFinish"));

    cl_name_version extensions[64] = {0}, *icd = extensions;
    OK(DRIVER(clGetPlatformInfo)(platform, CL_PLATFORM_EXTENSIONS_WITH_VERSION, sizeof extensions, extensions, NULL));
    while (*icd->name && strcmp(icd->name, "cl_khr_icd")) icd++;
    assert_int_equal(icd->version, CL_MAKE_VERSION(2, 0, 0));
}

static int loaders_data;

#define EXPECT_DATA(object) assert_ptr_equal(((LoaderObject *)(object))->dispatch_data, &loaders_data)

// These are the steps of ocl-icd 2.3.3, whose dispatch data does not stay where it is.
PROCESS_TEST(a_loader_that_moves_its_data_is_left_with_the_table) {
    find_twice(open_driver(), "clGetPlatformInfo");
    OK(set_data(platform, &loaders_data));
    const cl_icd_dispatch *table = ((LoaderObject *)platform)->dispatch;
    assert_ptr_equal(table->clGetPlatformIDs, DRIVER(clGetPlatformIDs));
    assert_ptr_equal(table->clUnloadCompiler, DRIVER(clUnloadCompiler));
}

PROCESS_TEST(every_object_carries_the_dispatch_data) {
    open_driver();
    OK(set_data(platform, &loaders_data));
    OK(DRIVER(clGetDeviceIDs)(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL));
    EXPECT(set_data(NULL, NULL), CL_INVALID_PLATFORM);
    EXPECT(set_data((cl_platform_id)device, NULL), CL_INVALID_PLATFORM);
    expect_slot("clGetPlatformIDs", ((LoaderObject *)platform)->dispatch->clGetPlatformIDs);
    EXPECT_DATA(platform);
    EXPECT_DATA(device);

    EXPECT_DATA(context = NEW(DRIVER(clCreateContext), NULL, 1, &device, NULL, NULL));
    EXPECT_DATA(queue = NEW(DRIVER(clCreateCommandQueue), context, device, 0));
    cl_mem buffer = NEW(DRIVER(clCreateBuffer), context, 0, 4, NULL);
    cl_sampler sampler = NEW(DRIVER(clCreateSamplerWithProperties), context, NULL);
    cl_program program =
        NEW(DRIVER(clCreateProgramWithSource), context, 1, &(const char *){"kernel void k() {}"}, NULL);
    OK(DRIVER(clBuildProgram)(program, 0, NULL, NULL, NULL, NULL));
    cl_kernel kernel = NEW(DRIVER(clCreateKernel), program, "k"), clone = NEW(DRIVER(clCloneKernel), kernel);
    cl_event event;
    OK(DRIVER(clEnqueueTask)(queue, clone, 0, NULL, &event));
    OK(DRIVER(clFinish)(queue));
    void *const objects[] = {buffer, sampler, program, kernel, clone, event};
    for (size_t i = 0; i < COUNT(objects); i++) EXPECT_DATA(objects[i]);

    OK(DRIVER(clReleaseEvent)(event));
    OK(DRIVER(clReleaseKernel)(clone));
    OK(DRIVER(clReleaseKernel)(kernel));
    OK(DRIVER(clReleaseProgram)(program));
    OK(DRIVER(clReleaseSampler)(sampler));
    OK(DRIVER(clReleaseMemObject)(buffer));
    OK(DRIVER(clReleaseCommandQueue)(queue));
    OK(DRIVER(clReleaseContext)(context));
    queue = NULL, context = NULL;
}
