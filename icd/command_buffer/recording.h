// The argument checks that all the clCommand* functions of cl_khr_command_buffer have in common.
#pragma once

#include "runtime/command_buffer/command_buffer.h"

cl_int check_recording(cl_command_buffer_khr buffer, cl_command_queue queue, cl_uint sync_point_count,
                       const cl_sync_point_khr *sync_points);
