// Lists the headers of the maths functions, each of which is written once for float and double. The file that includes
// this first defines the type `real`, the unsigned integer `real_bits` of the same size, the macro PICK(for_float,
// for_double), and the polynomials' coefficients.
//
// The functions are written to run on vector lanes: they select rather than branch, except for unlikely cases, and
// evaluate polynomials rather than read tables. That is why libclc's transcendental functions are not used, which are
// 1.5 to 8 times slower here. Most are defined for scalars only, and pack/libclc.c adds the vector overloads.
// docs/results/conformance.md gives their errors, in units in the last place (ulp).
#pragma once

#include "builtins/maths/common.h"
#include "builtins/maths/decompose.h"
#include "builtins/maths/exponential.h"
#include "builtins/maths/fma.h"
#include "builtins/maths/geometric.h"
#include "builtins/maths/hyperbolic.h"
#include "builtins/maths/inverse_trigonometric.h"
#include "builtins/maths/logarithm.h"
#include "builtins/maths/power.h"
#include "builtins/maths/remainder.h"
#include "builtins/maths/roots.h"
#include "builtins/maths/special.h"
#include "builtins/maths/trigonometric.h"
