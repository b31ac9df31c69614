// Adds to a module the WeftCode record, which tells the driver how to run the kernel. It is the only symbol that a
// kernel's shared object exports.
#pragma once

#include "compiler/ir/ir.h"
#include "compiler/job/job.h"

// The record is `code`, with `run` for its function, followed by the further fields.
void export_code(Job *job, Value run, WeftCode code, const Value *further, unsigned count);
