// Compiles the maths, common and geometric functions for float, from the headers that functions.h lists, and their
// faster, less accurate forms from approximate.h.
#define real float
#define real_bits uint
#define PICK(for_float, for_double) (for_float)

#include "builtins/maths/float_coefficients.h"
#include "builtins/maths/functions.h"

#include "builtins/maths/approximate.h"
