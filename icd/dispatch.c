// How the loader and applications find the entry points: the dispatch table, and lookup by name.
#include "device/allocate.h"
#include "icd/entry_points.h"
#include "runtime/device.h"

#include <string.h>

static cl_int refuse(void) { return CL_INVALID_OPERATION; }

#define SLOT(name) .name = (name),
#define WINDOWS_SLOT(name) .name = (void *)refuse,
const cl_icd_dispatch dispatch_table = {.clGetKernelSubGroupInfoKHR = clGetKernelSubGroupInfo,
                                        CORE_ENTRY_POINTS(SLOT) REFUSED_ENTRY_POINTS(SLOT)
                                            WINDOWS_ENTRY_POINTS(WINDOWS_SLOT)};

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
