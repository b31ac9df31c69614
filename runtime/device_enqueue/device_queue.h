// Device queues, as the host sees them. They hold no commands: see family.h.
#pragma once

#include "contracts/enqueue_abi.h"
#include "runtime/schedule/queue.h"

// With CL_QUEUE_ON_DEVICE_DEFAULT, this retains and gives the device's default queue if it has one already.
cl_int device_queue_create(cl_context context, cl_device_id device, cl_command_queue_properties properties,
                           cl_uint size, cl_command_queue *queue);

void device_queue_make_default(cl_command_queue queue);
// Of the device and context that `queue`, of either kind, is for. NULL or zero if there is none.
cl_command_queue default_device_queue(cl_command_queue queue);
WeftQueue default_device_queue_handle(cl_command_queue queue);

// A queue_t is a serial number above the queue's size. That is all that a launch needs, so it holds no queue.
static inline cl_uint device_queue_size(WeftQueue handle) { return (cl_uint)handle; }
