// Calls the command-buffer extension's functions for the tests, on the common test queue.
#include "tests/runtime/command_buffer/harness/recorder.h"

cl_command_buffer_khr make_commands(cl_command_buffer_flags_khr flags) {
    return NEW(EXTENSION(clCreateCommandBufferKHR), 1, &queue, PROPERTIES(CL_COMMAND_BUFFER_FLAGS_KHR, flags));
}

void finalize(cl_command_buffer_khr commands) { OK(EXTENSION(clFinalizeCommandBufferKHR)(commands)); }

void release_commands(cl_command_buffer_khr commands) { OK(EXTENSION(clReleaseCommandBufferKHR)(commands)); }

cl_command_buffer_state_khr state_of(cl_command_buffer_khr commands) {
    return INFO(cl_uint, EXTENSION(clGetCommandBufferInfoKHR), commands, CL_COMMAND_BUFFER_STATE_KHR);
}

cl_int try_replay(cl_command_buffer_khr commands, cl_event after) {
    return EXTENSION(clEnqueueCommandBufferKHR)(0, NULL, commands, after != NULL, after ? &after : NULL, NULL);
}

void replay(cl_command_buffer_khr commands) {
    OK(try_replay(commands, NULL));
    OK(clFinish(queue));
}

cl_mutable_command_khr record_kernel(cl_command_buffer_khr commands, cl_kernel kernel, size_t items, size_t group) {
    cl_mutable_command_khr command;
    OK(EXTENSION(clCommandNDRangeKernelKHR)(commands, NULL, NULL, kernel, 1, NULL, &items, group ? &group : NULL, 0,
                                            NULL, NULL, &command));
    return command;
}

cl_int try_update(cl_command_buffer_khr commands, cl_mutable_dispatch_config_khr config) {
    cl_command_buffer_update_type_khr type = CL_STRUCTURE_TYPE_MUTABLE_DISPATCH_CONFIG_KHR;
    return EXTENSION(clUpdateMutableCommandsKHR)(commands, 1, &type, &(const void *){&config});
}

cl_int try_update_argument(cl_command_buffer_khr commands, cl_mutable_command_khr command, cl_uint index, size_t size,
                           const void *value) {
    cl_mutable_dispatch_arg_khr argument = {index, size, value};
    return try_update(commands, (cl_mutable_dispatch_config_khr){command, .num_args = 1, .arg_list = &argument});
}

cl_kernel make_scaler(cl_mem a, cl_int scale, cl_int add) {
    cl_kernel kernel = build_kernel(SOURCE(kernel void scale(global int *a, int scale, int add) {
                                        a[get_global_id(0)] = a[get_global_id(0)] * scale + add;
                                    }),
                                    "-cl-std=CL3.0");
    if (a) ARG(kernel, 0, a);
    ARG(kernel, 1, scale);
    ARG(kernel, 2, add);
    return kernel;
}
