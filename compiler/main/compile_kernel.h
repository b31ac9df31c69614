// Compiles one kernel of a built program, from portable bitcode to a shared object.
#pragma once

#include "compiler/job/job.h"
#include "contracts/compiler_protocol.h"

// Loads the kernel and all that it uses, and runs the passes. The caller sets the job's `report` and `errors`.
CompilerStatus compile_request(const CompilerRequest *request, Job *job);

// Answers REQUEST_KERNEL.
CompilerStatus make_kernel(const CompilerRequest *request, CompilerReply *reply, FILE *log, FILE *report);
