// Checks and applies the queue properties of cl_khr_priority_hints and cl_khr_throttle_hints.
#pragma once

#include "icd/common/properties.h"
#include "runtime/schedule/queue.h"

// Both extensions give their three levels the same bits.
enum { QUEUE_HINT_LEVELS = CL_QUEUE_PRIORITY_HIGH_KHR | CL_QUEUE_PRIORITY_MED_KHR | CL_QUEUE_PRIORITY_LOW_KHR };

cl_int check_queue_hint(cl_context context, cl_command_queue_properties flags, const Property *hint);
// Call it before the queue is handed out. A hint that was not given is zero.
cl_int follow_queue_hints(cl_command_queue queue, cl_queue_priority_khr priority, cl_queue_throttle_khr throttle);
