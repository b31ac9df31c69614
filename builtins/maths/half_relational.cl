// The relational functions for the type half, such as isless, isnan and select, which libclc lacks. OpenCL C's
// comparisons already give the value that these return for true: 1 for a scalar, and -1 in a vector.
#include "builtins/overloads.h"

#define RELATIONS(n, truth)                                                                                            \
    CONST_OVERLOAD truth##n isequal(half##n x, half##n y) { return x == y; }                                           \
    CONST_OVERLOAD truth##n isnotequal(half##n x, half##n y) { return x != y; }                                        \
    CONST_OVERLOAD truth##n isgreater(half##n x, half##n y) { return x > y; }                                          \
    CONST_OVERLOAD truth##n isgreaterequal(half##n x, half##n y) { return x >= y; }                                    \
    CONST_OVERLOAD truth##n isless(half##n x, half##n y) { return x < y; }                                             \
    CONST_OVERLOAD truth##n islessequal(half##n x, half##n y) { return x <= y; }                                       \
    CONST_OVERLOAD truth##n islessgreater(half##n x, half##n y) { return (x < y) | (x > y); }                          \
    CONST_OVERLOAD truth##n isordered(half##n x, half##n y) { return (x == x) & (y == y); }                            \
    CONST_OVERLOAD truth##n isunordered(half##n x, half##n y) { return (x != x) | (y != y); }                          \
    CONST_OVERLOAD truth##n isnan(half##n x) { return x != x; }                                                        \
    CONST_OVERLOAD truth##n isinf(half##n x) { return fabs(x) > HALF_MAX; }                                            \
    CONST_OVERLOAD truth##n isfinite(half##n x) { return fabs(x) <= HALF_MAX; }                                        \
    CONST_OVERLOAD truth##n isnormal(half##n x) { return (fabs(x) >= HALF_MIN) & (fabs(x) <= HALF_MAX); }              \
    CONST_OVERLOAD truth##n signbit(half##n x) { return as_short##n(x) < (short)0; }
RELATIONS(, int)
EACH_VECTOR_SIZE(RELATIONS, short)

#define SELECTIONS(n)                                                                                                  \
    CONST_OVERLOAD half##n select(half##n x, half##n y, short##n choice) { return choice ? y : x; }                    \
    CONST_OVERLOAD half##n select(half##n x, half##n y, ushort##n choice) { return choice ? y : x; }                   \
    CONST_OVERLOAD half##n bitselect(half##n x, half##n y, half##n mask) {                                             \
        return as_half##n(bitselect(as_ushort##n(x), as_ushort##n(y), as_ushort##n(mask)));                            \
    }
EACH_SIZE(SELECTIONS)
