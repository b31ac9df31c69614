// One kernel of an executable, from portable bitcode to its shared object.
#pragma once

#include "compiler/job/job.h"
#include "contracts/compiler_protocol.h"

// Loads the kernel and what it reaches, and runs the passes. The job's streams must be set.
CompilerStatus compile_request(const CompilerRequest *request, Job *job);

// REQUEST_KERNEL.
CompilerStatus make_kernel(const CompilerRequest *request, CompilerReply *reply, FILE *log, FILE *report);
