// Uses the cores that are idle while a launch waits for the compiler, to compile the kernels that will probably be
// launched next.
#pragma once

#include "runtime/program/loaded_code.h"

// Call this before making the request for one of the kernel's variants. It waits if the same code is already being
// compiled ahead.
void compile_ahead(Variants *variants, const CompilerRequest *request);
