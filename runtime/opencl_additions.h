// Names that are newer than the Khronos headers of February 2023. A later header repeats them, which C allows as long
// as each macro is spelled as the registry spells it. Include runtime/opencl.h instead of this.
#pragma once

#include <CL/cl.h>

// cl_ext_buffer_device_address
typedef cl_ulong cl_mem_device_address_ext;
#define CL_MEM_DEVICE_PRIVATE_ADDRESS_EXT 0x5000
#define CL_MEM_DEVICE_ADDRESS_EXT 0x5001
#define CL_KERNEL_EXEC_INFO_DEVICE_PTRS_EXT 0x5002
cl_int clSetKernelArgDevicePointerEXT(cl_kernel kernel, cl_uint arg_index, cl_mem_device_address_ext arg_value);
