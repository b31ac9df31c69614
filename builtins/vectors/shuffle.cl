// shuffle2 for every type, and shuffle for half, which libclc lacks. libclc supplies shuffle for the other types. Its
// shuffle2 is not used because it takes up to a third more instructions when the mask is not a constant.
#include "builtins/overloads.h"

#define HALF_SHUFFLE(n, m)                                                                                             \
    CONST_OVERLOAD half##n shuffle(half##m x, ushort##n mask) { return as_half##n(shuffle(as_ushort##m(x), mask)); }
EACH_POWER_OF_TWO(HALF_SHUFFLE, 2)
EACH_POWER_OF_TWO(HALF_SHUFFLE, 4)
EACH_POWER_OF_TWO(HALF_SHUFFLE, 8)
EACH_POWER_OF_TWO(HALF_SHUFFLE, 16)

// With a constant mask, this folds into a swizzle.
#define SHUFFLE2(n, m, type, index)                                                                                    \
    CONST_OVERLOAD type##n shuffle2(type##m x, type##m y, index##n mask) {                                             \
        type##n from_x = shuffle(x, mask), from_y = shuffle(y, mask);                                                  \
        return (mask & (index)m) != (index)0 ? from_y : from_x;                                                        \
    }
#define SHUFFLE2_FROM(...)                                                                                             \
    SHUFFLE2(2, __VA_ARGS__) SHUFFLE2(4, __VA_ARGS__) SHUFFLE2(8, __VA_ARGS__) SHUFFLE2(16, __VA_ARGS__)
#define SHUFFLE2_OF_TYPE(type, index) EACH_POWER_OF_TWO(SHUFFLE2_FROM, type, index)
SHUFFLE2_OF_TYPE(char, uchar)
SHUFFLE2_OF_TYPE(uchar, uchar)
SHUFFLE2_OF_TYPE(short, ushort)
SHUFFLE2_OF_TYPE(ushort, ushort)
SHUFFLE2_OF_TYPE(int, uint)
SHUFFLE2_OF_TYPE(uint, uint)
SHUFFLE2_OF_TYPE(long, ulong)
SHUFFLE2_OF_TYPE(ulong, ulong)
SHUFFLE2_OF_TYPE(half, ushort)
SHUFFLE2_OF_TYPE(float, uint)
SHUFFLE2_OF_TYPE(double, ulong)
