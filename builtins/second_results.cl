// The maths functions that store a second result, for every size and address space, in terms of the scalar overload
// with a private pointer. They are weak, so that a file under maths/ can do better.
#include "builtins/overloads.h"

#define FALLBACK OVERLOAD __attribute__((weak))

#define UNARY_PARAMETERS(type) type x
#define UNARY_ARGUMENTS(component) x component
#define BINARY_PARAMETERS(type) type x, type y
#define BINARY_ARGUMENTS(component) x component, y component

#define SCALAR_IN_SPACE(space, arity, name, type, second)                                                              \
    FALLBACK type name(arity##_PARAMETERS(type), space second *out) {                                                  \
        second part;                                                                                                   \
        type result = name(arity##_ARGUMENTS(), &part);                                                                \
        *out = part;                                                                                                   \
        return result;                                                                                                 \
    }

#define ONE_COMPONENT(s, arity, name) result.s = name(arity##_ARGUMENTS(.s), &part), parts.s = part
#define VECTOR_IN_SPACE(n, space, arity, name, type, second)                                                           \
    FALLBACK type##n name(arity##_PARAMETERS(type##n), space second##n *out) {                                         \
        type##n result = 0;                                                                                            \
        second##n parts = 0;                                                                                           \
        second part;                                                                                                   \
        COMPONENTS_##n(ONE_COMPONENT, arity, name);                                                                    \
        *out = parts;                                                                                                  \
        return result;                                                                                                 \
    }
#define VECTORS_IN_SPACE(...) EACH_VECTOR_SIZE(VECTOR_IN_SPACE, __VA_ARGS__)

#define SECOND_RESULT(...)                                                                                             \
    SCALAR_IN_SPACE(global, __VA_ARGS__)                                                                               \
    SCALAR_IN_SPACE(local, __VA_ARGS__)                                                                                \
    SCALAR_IN_SPACE(generic, __VA_ARGS__)                                                                              \
    EACH_WRITABLE_SPACE(VECTORS_IN_SPACE, __VA_ARGS__)

#define SECOND_RESULTS(type)                                                                                           \
    SECOND_RESULT(UNARY, fract, type, type)                                                                            \
    SECOND_RESULT(UNARY, modf, type, type)                                                                             \
    SECOND_RESULT(UNARY, sincos, type, type)                                                                           \
    SECOND_RESULT(UNARY, frexp, type, int)                                                                             \
    SECOND_RESULT(UNARY, lgamma_r, type, int)                                                                          \
    SECOND_RESULT(BINARY, remquo, type, int)
EACH_FLOAT(SECOND_RESULTS)
