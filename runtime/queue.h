// Command queues.
#pragma once

#include "runtime/context.h"

struct _cl_command_queue {
    Object object;
    cl_device_id device; // held
    Pool *pool;
    cl_command_queue_properties properties;
};
