// Gives the kernel's local variables their places in the worker's local memory.
#pragma once

#include "compiler/job/job.h"

// ptr addrspace(3) (i64 offset), without side effects.
#define LOCAL_VARIABLE_PRIMITIVE "__weft_local_variable"

// Each local variable that the kernel reaches becomes a call of the primitive, in the entry block of each function
// that uses it.
void place_local_variables(Job *job);
