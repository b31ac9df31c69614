// Device queues, as the host program sees them. Such a queue holds no commands: it is only a handle and a size, and the
// kernels enqueued on it are kept by the launch tree that they belong to.
#pragma once

#include "contracts/enqueue_abi.h"
#include "runtime/schedule/queue.h"

// With CL_QUEUE_ON_DEVICE_DEFAULT, this retains and gives the device's default queue if it has one already.
cl_int device_queue_create(cl_context context, cl_device_id device, cl_command_queue_properties properties,
                           cl_uint size, cl_command_queue *queue);

void device_queue_make_default(cl_command_queue queue);
// The default device queue of the device and context that `queue`, of either kind, is for. NULL or zero if there is
// none.
cl_command_queue default_device_queue(cl_command_queue queue);
WeftQueue default_device_queue_handle(cl_command_queue queue);

// A queue_t has a serial number in its high half and the queue's size in its low half. That is all that a launch needs,
// so it does not hold the queue object.
static inline cl_uint device_queue_size(WeftQueue handle) { return (cl_uint)handle; }
