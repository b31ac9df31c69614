// Compiles the maths, common and geometric functions for double, from the headers that functions.h lists.
#define real double
#define real_bits ulong
#define PICK(for_float, for_double) (for_double)

#include "builtins/maths/double_coefficients.h"
#include "builtins/maths/functions.h"
