// The convert_* functions to and from half, which libclc lacks. Each is a cast, or goes through float: that holds every
// half exactly, and every integer within a half's range. The conversions from float and double to half in a directed
// rounding mode are in saturated_and_directed.cl.
#include "builtins/conversions/rounding.h"
#include "builtins/overloads.h"

#define THROUGH_FLOAT(name, n, to, from)                                                                               \
    CONST_OVERLOAD to##n name(from##n x) { return name(CAST(n, float, x)); }
#define WITH_INTEGER(suffix, mode, n, integer)                                                                         \
    THROUGH_FLOAT(convert_##integer##n##suffix, n, integer, half)                                                      \
    THROUGH_FLOAT(convert_##integer##n##_sat##suffix, n, integer, half)                                                \
    THROUGH_FLOAT(convert_half##n##suffix, n, half, integer)
#define WITH_INTEGER_OF_SIZE(integer, n) EACH_ROUNDING(WITH_INTEGER, , n, integer)

#define BY_CAST(suffix, mode, n, to, from)                                                                             \
    CONST_OVERLOAD to##n convert_##to##n##suffix(from##n x) { return CAST(n, to, x); }
#define TO_REAL(real, n) EACH_ROUNDING(BY_CAST, , n, real, half)
#define FROM_REAL(real, n) BY_CAST(, , n, half, real) BY_CAST(_rte, , n, half, real)

#define CONVERSIONS(n)                                                                                                 \
    EACH_INTEGER(WITH_INTEGER_OF_SIZE, n) EACH_FLOAT(TO_REAL, n) FROM_REAL(float, n) FROM_REAL(double, n)
EACH_SIZE(CONVERSIONS)
