// Lets the ICD loader and the host program find the entry points: it fills in the dispatch table, and looks functions
// up by name. It also has the stubs for the table's Direct3D slots.
#include "icd/common/entry_points.h"
#include "runtime/object/error.h"
#include "runtime/platform/device.h"
#include "support/allocate.h"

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
}

// Core functions are listed too, because LWJGL looks them up here.
#define ALIAS(name, function) {#name, (void *)(function)},
#define NAMED(name) ALIAS(name, name)
static const struct {
    const char *name;
    void *function;
} functions[] = {EXTENSION_ENTRY_POINTS(NAMED) ALIASED_ENTRY_POINTS(ALIAS) CORE_ENTRY_POINTS(NAMED)};

EXPORTED void *clGetExtensionFunctionAddress(const char *func_name) {
    for (size_t i = 0; func_name && i < COUNT_OF(functions); i++)
        if (!strcmp(functions[i].name, func_name)) return functions[i].function;
    return NULL;
}

void *clGetExtensionFunctionAddressForPlatform(cl_platform_id platform, const char *func_name) {
    return platform == the_platform() ? clGetExtensionFunctionAddress(func_name) : NULL;
}
