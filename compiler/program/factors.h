// Finds the integer arguments that a kernel multiplies by, such as the increments of BLAS.
#pragma once

#include "compiler/ir/ir.h"

// The answer only steers a guess, so it may miss a multiplication.
bool is_integer_factor(Value parameter);
