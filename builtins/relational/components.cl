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

// With a constant mask, these fold into a swizzle.
#define PICK(s, m) x[mask.s & (m - 1)]
#define SHUFFLE(n, m, type, index)                                                                                     \
    CONST_OVERLOAD type##n shuffle(type##m x, index##n mask) { return (type##n)(COMPONENTS_##n(PICK, m)); }            \
    CONST_OVERLOAD type##n shuffle2(type##m x, type##m y, index##n mask) {                                             \
        type##n from_x = shuffle(x, mask), from_y = shuffle(y, mask);                                                  \
        return (mask & (index)m) != (index)0 ? from_y : from_x;                                                        \
    }
#define SHUFFLES_FROM(...)                                                                                             \
    SHUFFLE(2, __VA_ARGS__) SHUFFLE(4, __VA_ARGS__) SHUFFLE(8, __VA_ARGS__) SHUFFLE(16, __VA_ARGS__)
#define SHUFFLES(type, index) EACH_POWER_OF_TWO(SHUFFLES_FROM, type, index)
SHUFFLES(char, uchar)
SHUFFLES(uchar, uchar)
SHUFFLES(short, ushort)
SHUFFLES(ushort, ushort)
SHUFFLES(int, uint)
SHUFFLES(uint, uint)
SHUFFLES(long, ulong)
SHUFFLES(ulong, ulong)
SHUFFLES(half, ushort)
SHUFFLES(float, uint)
SHUFFLES(double, ulong)
