// Declares what cl_khr_command_buffer 0.9.8 and its mutable dispatch extension 0.9.5 changed since the Khronos headers
// of February 2023. Include runtime/object/opencl.h instead of this file.
#pragma once

#include <CL/cl_ext.h>

typedef cl_properties cl_command_properties_khr;
typedef cl_uint cl_command_buffer_update_type_khr;
typedef cl_bitfield cl_mutable_dispatch_asserts_khr;

#define CL_DEVICE_COMMAND_BUFFER_SUPPORTED_QUEUE_PROPERTIES_KHR 0x129A
#define CL_COMMAND_BUFFER_CONTEXT_KHR 0x1299
#define CL_COMMAND_BUFFER_STATE_FINALIZED_KHR 2
#define CL_MUTABLE_COMMAND_PROPERTIES_ARRAY_KHR 0x12A2
#define CL_STRUCTURE_TYPE_MUTABLE_DISPATCH_CONFIG_KHR 0
#define CL_COMMAND_BUFFER_MUTABLE_DISPATCH_ASSERTS_KHR 0x12B7
#define CL_MUTABLE_DISPATCH_ASSERTS_KHR 0x12B8
#define CL_MUTABLE_DISPATCH_ASSERT_NO_ADDITIONAL_WORK_GROUPS_KHR (1 << 0)

typedef struct {
    cl_mutable_command_khr command;
    cl_uint num_args, num_svm_args, num_exec_infos, work_dim;
    const cl_mutable_dispatch_arg_khr *arg_list, *arg_svm_list;
    const cl_mutable_dispatch_exec_info_khr *exec_info_list;
    const size_t *global_work_offset, *global_work_size, *local_work_size;
} cl_mutable_dispatch_config_khr;

cl_int clUpdateMutableCommandsKHR(cl_command_buffer_khr command_buffer, cl_uint num_configs,
                                  const cl_command_buffer_update_type_khr *config_types, const void **configs);

// The parameters of a clCommand* function: its own, between the ones that all of these functions have.
#define RECORDING_PARAMETERS(...)                                                                                      \
    cl_command_buffer_khr command_buffer, cl_command_queue command_queue, const cl_command_properties_khr *properties, \
        __VA_ARGS__ __VA_OPT__(, ) cl_uint num_sync_points, const cl_sync_point_khr *sync_point_wait_list,             \
        cl_sync_point_khr *sync_point, cl_mutable_command_khr *mutable_handle

cl_int clCommandBarrierWithWaitListKHR(RECORDING_PARAMETERS());
cl_int clCommandCopyBufferKHR(RECORDING_PARAMETERS(cl_mem src_buffer, cl_mem dst_buffer, size_t src_offset,
                                                   size_t dst_offset, size_t size));
cl_int clCommandCopyBufferRectKHR(RECORDING_PARAMETERS(cl_mem src_buffer, cl_mem dst_buffer, const size_t *src_origin,
                                                       const size_t *dst_origin, const size_t *region,
                                                       size_t src_row_pitch, size_t src_slice_pitch,
                                                       size_t dst_row_pitch, size_t dst_slice_pitch));
cl_int clCommandCopyBufferToImageKHR(RECORDING_PARAMETERS(cl_mem buffer, cl_mem image, size_t offset,
                                                          const size_t *origin, const size_t *region));
cl_int clCommandCopyImageKHR(RECORDING_PARAMETERS(cl_mem src_image, cl_mem dst_image, const size_t *src_origin,
                                                  const size_t *dst_origin, const size_t *region));
cl_int clCommandCopyImageToBufferKHR(RECORDING_PARAMETERS(cl_mem image, cl_mem buffer, const size_t *origin,
                                                          const size_t *region, size_t offset));
cl_int clCommandFillBufferKHR(RECORDING_PARAMETERS(cl_mem buffer, const void *pattern, size_t pattern_size,
                                                   size_t offset, size_t size));
cl_int clCommandFillImageKHR(RECORDING_PARAMETERS(cl_mem image, const void *fill_color, const size_t *origin,
                                                  const size_t *region));
cl_int clCommandSVMMemcpyKHR(RECORDING_PARAMETERS(void *dst_ptr, const void *src_ptr, size_t size));
cl_int clCommandSVMMemFillKHR(RECORDING_PARAMETERS(void *svm_ptr, const void *pattern, size_t pattern_size,
                                                   size_t size));
