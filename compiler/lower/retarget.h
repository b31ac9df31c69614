// Turns a module for spir64, the portable target that programs are stored in, into one for this processor.
#pragma once

#include "compiler/ir/ir.h"
#include "compiler/job/job.h"

// Afterwards every function has the C calling convention, and none has a target attribute or optnone. Images are
// ptr addrspace(1), samplers ptr addrspace(2) and events ptr. Address spaces keep spir64's numbers.
// Functions may be replaced, job->kernel among them.
void retarget(Job *job);

// The part of that work that is the same for every target. The built-in library is stored in this form.
void leave_spir(LLVMModuleRef module);

// The pointer that stands for an opaque type afterwards. Any other type stays.
Type handle_as_pointer(Type type);
