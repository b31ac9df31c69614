// The compiler as the rest of the driver sees it: the cache first, and the helper on a miss.
#pragma once

#include "runtime/compiler_client/requests.h"
#include "runtime/object/opencl.h"

// Fills in what the device decides: the instruction set and the widths. Free the reply with
// helper_free_reply.
HelperReply compiler_answer(HelperRequest request);

// The error for a failed reply, given those that the calling function has for a bad program and for bad options.
cl_int compiler_error(const HelperReply *reply, cl_int bad_program, cl_int bad_options);
