// Defines the vector overloads that take a scalar for some operands, such as fmin(float4, float), for the type S. Each
// copies the scalar into a vector and calls the ordinary overload. libclc's are not used because they would become a
// call for each component (see pack/libclc.c), and it lacks half.
#pragma once

#include "builtins/overloads.h"

#define WITH_SCALAR_OPERANDS(S) EACH_VECTOR_SIZE(SCALAR_OPERANDS_OF_SIZE, S)
#define SCALAR_OPERANDS_OF_SIZE(n, S)                                                                                  \
    CONST_OVERLOAD S##n fmin(S##n x, S y) { return fmin(x, (S##n)y); }                                                 \
    CONST_OVERLOAD S##n fmax(S##n x, S y) { return fmax(x, (S##n)y); }                                                 \
    CONST_OVERLOAD S##n min(S##n x, S y) { return min(x, (S##n)y); }                                                   \
    CONST_OVERLOAD S##n max(S##n x, S y) { return max(x, (S##n)y); }                                                   \
    CONST_OVERLOAD S##n clamp(S##n x, S low, S high) { return clamp(x, (S##n)low, (S##n)high); }                       \
    CONST_OVERLOAD S##n ldexp(S##n x, int k) { return ldexp(x, (int##n)k); }
