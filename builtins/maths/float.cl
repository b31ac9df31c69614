// The math, common and geometric functions for float, and their faster, less accurate relatives.
#define real float
#define real_bits uint
#define PICK(for_float, for_double) (for_float)

#include "builtins/maths/float_coefficients.h"
#include "builtins/maths/functions.h"

#include "builtins/maths/approximate.h"
