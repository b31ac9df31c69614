// The relational functions any and all for vectors. They combine the components one by one, because the vectoriser
// gives each component a register of its own. libclc's use LLVM's vector reductions, with which any(a < b) on float4
// takes 1.7 times the instructions.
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
