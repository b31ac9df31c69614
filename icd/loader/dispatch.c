// Lets the ICD loader and the host program find the entry points: it fills in the dispatch table, and looks functions
// up by name. It also has the stubs for the table's Direct3D slots.
//
// A loader for version 1 of cl_khr_icd calls through that table. One for version 2 finds tags in two slots that no
// loader calls. It then builds its own table by name, and reaches that through each object's dispatch data.
#include "device/machine/limits.h"
#include "icd/common/entry_points.h"
#include "runtime/object/error.h"
#include "runtime/platform/device.h"
#include "support/allocate.h"

#include <fnmatch.h>
#include <stdatomic.h>
#include <string.h>

static cl_int refuse_call(void) {
    current_entry_point = "a Direct3D function";
    return FAIL(NULL, CL_INVALID_OPERATION, "sharing with Direct3D is not supported");
}

// The functions that create an object differ only in how many arguments come before errcode_ret.
static cl_mem refuse_buffer(cl_context context, cl_mem_flags flags, void *resource, cl_int *errcode_ret) {
    (void)context, (void)flags, (void)resource;
    set_error(errcode_ret, refuse_call());
    return NULL;
}

static cl_mem refuse_texture(cl_context context, cl_mem_flags flags, void *resource, cl_uint part,
                             cl_int *errcode_ret) {
    (void)part;
    return refuse_buffer(context, flags, resource, errcode_ret);
}

static cl_mem refuse_surface(cl_context context, cl_mem_flags flags, cl_uint adapter, void *surface, cl_uint plane,
                             cl_int *errcode_ret) {
    (void)adapter;
    return refuse_texture(context, flags, surface, plane, errcode_ret);
}

#define SLOT(name) .name = (name),
#define WINDOWS_SLOT(name, function) .name = (void *)(function),
static const cl_icd_dispatch named_slots = {.clGetKernelSubGroupInfoKHR = clGetKernelSubGroupInfo,
                                            CORE_ENTRY_POINTS(SLOT) FISSION_ENTRY_POINTS(SLOT)
                                                REFUSED_ENTRY_POINTS(SLOT) WINDOWS_ENTRY_POINTS(WINDOWS_SLOT)};

__attribute__((constructor)) static void fill_dispatch_table(void) {
    dispatch_table.named = named_slots;
    dispatch_table.slots[SLOT_OF_3_1] = (void *)clGetKernelSuggestedLocalWorkSizeKHR;
    void *tag = (void *)CL_ICD2_TAG_KHR; // NOLINT(performance-no-int-to-ptr)
    dispatch_table.named.clGetPlatformIDs = tag;
    dispatch_table.named.clUnloadCompiler = tag;
}

typedef struct NamedFunction {
    const char *name;
    void *function;
} NamedFunction;

#define ALIAS(name, function) {#name, (void *)(function)},
#define NAMED(name) ALIAS(name, name)
// Core functions are listed too, because LWJGL looks them up as extensions.
static const NamedFunction supported[] = {EXTENSION_ENTRY_POINTS(NAMED) ALIASED_ENTRY_POINTS(ALIAS)
                                              CORE_ENTRY_POINTS(NAMED)};
// Only a loader gets these, so that they fail alike under every loader.
static const NamedFunction refused[] = {REFUSED_ENTRY_POINTS(NAMED) WINDOWS_ENTRY_POINTS(ALIAS)};

static void *find_function(const NamedFunction *functions, size_t count, const char *name) {
    for (size_t i = 0; name && i < count; i++)
        if (!strcmp(functions[i].name, name)) return functions[i].function;
    return NULL;
}

// The extension of each function that a profile may take away. The first pattern that matches counts.
static const struct {
    const char *pattern, *extension;
} extensions_of_functions[] = {
    {"clCreateCommandQueueWithPropertiesKHR", "cl_khr_create_command_queue"},
    {"*Command*KHR", "cl_khr_command_buffer"},
    {"*GlobalVariable*INTEL", "cl_intel_global_variable_access"},
    {"*INTEL", "cl_intel_unified_shared_memory"},
    {"clSetKernelArgDevicePointerEXT", "cl_ext_buffer_device_address"},
    {"clEnqueueMigrateMemObjectEXT", "cl_ext_migrate_memobject"},
    {"*Device*EXT", "cl_ext_device_fission"},
    {"clGetKernelSuggestedLocalWorkSize*", "cl_khr_suggested_local_work_size"},
    {"clTerminateContextKHR", "cl_khr_terminate_context"},
    {"clSetMemObjectDestructorAPPLE", "cl_APPLE_SetMemObjectDestructor"},
    {"clCreateProgramWithILKHR", "cl_khr_il_program"},
    {"clGetKernelSubGroupInfoKHR", "cl_khr_subgroups"},
};

static bool is_offered(const char *name) {
    for (size_t i = 0; i < COUNT_OF(extensions_of_functions); i++)
        if (!fnmatch(extensions_of_functions[i].pattern, name, 0))
            return device_offers(extensions_of_functions[i].extension);
    return true;
}

// ocl-icd 2.3.3 keeps the dispatch data in an array, which it moves and sorts as it finds other drivers. A call through
// the stale address then crashes, or reaches another driver. So that loader gets the table without its tags. It is the
// one that looks clGetPlatformInfo up as an extension.
static atomic_bool loader_moves_dispatch_data;

static void remove_tags(void) {
    dispatch_table.named.clGetPlatformIDs = named_slots.clGetPlatformIDs;
    dispatch_table.named.clUnloadCompiler = named_slots.clUnloadCompiler;
}

EXPORTED void *clGetExtensionFunctionAddress(const char *func_name) {
    void *function = find_function(supported, COUNT_OF(supported), func_name);
    if (function == (void *)clGetPlatformInfo) loader_moves_dispatch_data = true;
    return function && is_offered(func_name) ? function : NULL;
}

void *clGetExtensionFunctionAddressForPlatform(cl_platform_id platform, const char *func_name) {
    return platform == the_platform() ? clGetExtensionFunctionAddress(func_name) : NULL;
}

EXPORTED void *clIcdGetFunctionAddressForPlatformKHR(cl_platform_id platform, const char *func_name) {
    if (platform != the_platform()) return NULL;
    void *function = find_function(supported, COUNT_OF(supported), func_name);
    return function ? function : find_function(refused, COUNT_OF(refused), func_name);
}

EXPORTED cl_int clIcdSetPlatformDispatchDataKHR(cl_platform_id platform, void *dispatch_data) {
    ENTER();
    REQUIRE_HANDLE(platform, OBJECT_PLATFORM);
    objects_set_dispatch_data(dispatch_data);
    if (loader_moves_dispatch_data) remove_tags();
    return CL_SUCCESS;
}
