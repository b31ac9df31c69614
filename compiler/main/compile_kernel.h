// One kernel of an executable, from portable bitcode to its shared object.
#pragma once

#include "compiler/job/job.h"
#include "contracts/compiler_protocol.h"

// Loads the kernel and what it reaches, and runs the passes. The job's streams must be set.
HelperStatus compile_request(const HelperRequest *request, Job *job);

// REQUEST_KERNEL.
HelperStatus make_kernel(const HelperRequest *request, HelperReply *reply, FILE *log, FILE *report);
