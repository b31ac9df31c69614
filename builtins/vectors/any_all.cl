// The functions that look across a vector's components. They take the vector apart, as the vectoriser will.
#include "builtins/overloads.h"

#define FOLD(s, operator) folded operator x.s
#define ANY_AND_ALL(n, type)                                                                                           \
    CONST_OVERLOAD int any(type##n x) {                                                                                \
        type folded = 0;                                                                                               \
        COMPONENTS_##n(FOLD, |=);                                                                                      \
        return folded < 0;                                                                                             \
    }                                                                                                                  \
    CONST_OVERLOAD int all(type##n x) {                                                                                \
        type folded = -1;                                                                                              \
        COMPONENTS_##n(FOLD, &=);                                                                                      \
        return folded < 0;                                                                                             \
    }
#define ANY_AND_ALL_OF_TYPE(type) EACH_VECTOR_SIZE(ANY_AND_ALL, type)
EACH_SIGNED(ANY_AND_ALL_OF_TYPE)
