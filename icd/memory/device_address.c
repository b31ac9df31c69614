// Implements cl_ext_buffer_device_address. No buffer ever moves, so its address on every device is its address in the
// host program.
#include "icd/memory/device_address.h"

#include "runtime/kernel/kernel.h"
#include "runtime/memory/memory.h"

#include <string.h>

cl_int answer_device_address(const InfoSink *sink, cl_mem memory) {
    REQUIRE(memory->has_device_address, memory, CL_INVALID_OPERATION,
            "the object is no buffer made with CL_MEM_DEVICE_PRIVATE_ADDRESS_EXT");
    cl_mem_device_address_ext address = (uintptr_t)memory->bytes;
    cl_uint device_count = memory->object.context->device_count;
    TRY(info_reserve(sink, device_count * sizeof address));
    for (cl_uint i = 0; sink->value && i < device_count; i++)
        memcpy((char *)sink->value + i * sizeof address, &address, sizeof address);
    return CL_SUCCESS;
}

cl_int clSetKernelArgDevicePointerEXT(cl_kernel kernel, cl_uint arg_index, cl_mem_device_address_ext arg_value) {
    ENTER();
    REQUIRE_HANDLE(kernel, OBJECT_KERNEL);
    const KernelDescription *description = kernel->description;
    REQUIRE(arg_index < description->argument_count && description->arguments[arg_index].kind == ARGUMENT_GLOBAL,
            kernel, CL_INVALID_ARG_INDEX, "%s has no argument %u that points to global memory", description->name,
            arg_index);
    return clSetKernelArgSVMPointer(kernel, arg_index, (const void *)(uintptr_t)arg_value);
}
