// Finds what would keep a module's kernels from running, so that the build fails and not a later launch.
#pragma once

#include "compiler/program/symbols.h"

#include <stdio.h>

// Looks for undefined symbols, recursion, assembly, and variables past the limits, in all that kernels reach.
// Messages have a line and column if the module has them. With a null log it only answers.
bool check_executable(SymbolGraph *graph, FILE *log);

// Whether neither the module nor the built-in library defines the function or variable.
bool is_undefined(Value value);
