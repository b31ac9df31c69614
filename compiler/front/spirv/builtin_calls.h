// Makes another compiler's calls of built-ins into calls of the library's own functions.
#pragma once

#include "compiler/ir/ir.h"

// A call that fits nothing in the library stays, and is reported as undefined.
void bind_builtin_calls(Builder b, LLVMModuleRef module);

// Between two forms of one value: integers of other widths, pointers to other spaces, and handles as either. Null if
// the types are too different.
Value build_adaptation(Builder b, Value value, Type type);
