// The compiler as the rest of the driver sees it: the cache first, and the helper on a miss.
#pragma once

#include "runtime/compiler_client/requests.h"
#include "runtime/object/opencl.h"

// Fills in what the device decides: the instruction set and the widths. Free the reply with
// compiler_free_reply.
CompilerReply compiler_run(CompilerRequest request);

// The error for a failed reply, given those that the calling function has for a bad program and for bad options.
cl_int compiler_error(const CompilerReply *reply, cl_int bad_program, cl_int bad_options);
