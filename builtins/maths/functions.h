// The functions that are written once for both precisions. The includer defines `real`, `real_bits` (the unsigned
// integer of its size), PICK (which chooses between a float's and a double's value) and the coefficients.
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
