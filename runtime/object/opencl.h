// Declares the OpenCL API as WeftCL implements it, on top of any release of the Khronos headers since February 2023.
// Include this file before any of those headers.
#pragma once

// Command buffers are provisional, and these names have changed their meaning. Whichever revision the installed
// headers declare is renamed out of the way, and opencl_command_buffer.h declares ours.
#define CL_ENABLE_BETA_EXTENSIONS
#define clCommandBarrierWithWaitListKHR installed_barrier
#define clCommandCopyBufferKHR installed_copy_buffer
#define clCommandCopyBufferRectKHR installed_copy_buffer_rect
#define clCommandCopyBufferToImageKHR installed_copy_buffer_to_image
#define clCommandCopyImageKHR installed_copy_image
#define clCommandCopyImageToBufferKHR installed_copy_image_to_buffer
#define clCommandFillBufferKHR installed_fill_buffer
#define clCommandFillImageKHR installed_fill_image
#define clCommandSVMMemcpyKHR installed_svm_memcpy
#define clCommandSVMMemFillKHR installed_svm_fill
#define clUpdateMutableCommandsKHR installed_update
#define cl_mutable_dispatch_config_khr installed_dispatch_config
#include <CL/cl_icd.h>
#undef clCommandBarrierWithWaitListKHR
#undef clCommandCopyBufferKHR
#undef clCommandCopyBufferRectKHR
#undef clCommandCopyBufferToImageKHR
#undef clCommandCopyImageKHR
#undef clCommandCopyImageToBufferKHR
#undef clCommandFillBufferKHR
#undef clCommandFillImageKHR
#undef clCommandSVMMemcpyKHR
#undef clCommandSVMMemFillKHR
#undef clUpdateMutableCommandsKHR
#undef cl_mutable_dispatch_config_khr
#undef CL_STRUCTURE_TYPE_MUTABLE_DISPATCH_CONFIG_KHR

#include "runtime/object/opencl_additions.h"
#include "runtime/object/opencl_command_buffer.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
