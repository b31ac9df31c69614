// The sub-group shuffles, broadcasts and rotations, which give a work-item the value of another lane. All are built on
// one primitive that moves 32 bits, and takes the lane's number modulo the lane count.
#include "builtins/sub_groups/lanes.h"

#define AS_WORD(type)                                                                                                  \
    OVERLOAD type sub_group_shuffle(type value, uint lane) { return __weft_shuffle_uint(value, lane); }
EACH_NARROW(AS_WORD)
AS_WORD(int)
AS_WORD(uint)

OVERLOAD ulong sub_group_shuffle(ulong value, uint lane) {
    return upsample(__weft_shuffle_uint(value >> 32, lane), __weft_shuffle_uint(value, lane));
}

#define AS_BITS(type, bits)                                                                                            \
    OVERLOAD type sub_group_shuffle(type value, uint lane) {                                                           \
        return as_##type(sub_group_shuffle(as_##bits(value), lane));                                                   \
    }
AS_BITS(long, ulong)
AS_BITS(half, ushort)
AS_BITS(float, uint)
AS_BITS(double, ulong)

#define FROM_LANE(s, lane) sub_group_shuffle(value.s, lane)
#define SHUFFLE_VECTOR(n, type)                                                                                        \
    static OVERLOAD type##n sub_group_shuffle(type##n value, uint lane) {                                              \
        return (type##n)(COMPONENTS_##n(FROM_LANE, lane));                                                             \
    }

#define ALIAS(n, type, name)                                                                                           \
    OVERLOAD type##n name(type##n value, uint lane) { return sub_group_shuffle(value, lane); }

static uint rotated(int delta, uint cluster) {
    uint within = cluster_size(cluster) - 1;
    return (__weft_lane() & ~within) | ((__weft_lane() + delta) & within);
}

#define SHUFFLES(type)                                                                                                 \
    EACH_VECTOR_SIZE(SHUFFLE_VECTOR, type)                                                                             \
    EACH_SIZE(ALIAS, type, sub_group_broadcast)                                                                        \
    EACH_SIZE(ALIAS, type, sub_group_non_uniform_broadcast)                                                            \
    OVERLOAD type sub_group_shuffle_xor(type value, uint mask) {                                                       \
        return sub_group_shuffle(value, __weft_lane() ^ mask);                                                         \
    }                                                                                                                  \
    OVERLOAD type sub_group_shuffle_up(type value, uint delta) {                                                       \
        return sub_group_shuffle(value, __weft_lane() - delta);                                                        \
    }                                                                                                                  \
    OVERLOAD type sub_group_shuffle_down(type value, uint delta) {                                                     \
        return sub_group_shuffle(value, __weft_lane() + delta);                                                        \
    }                                                                                                                  \
    OVERLOAD type sub_group_rotate(type value, int delta) { return sub_group_shuffle(value, __weft_lane() + delta); }  \
    OVERLOAD type sub_group_clustered_rotate(type value, int delta, uint cluster) {                                    \
        return sub_group_shuffle(value, rotated(delta, cluster));                                                      \
    }
EACH_TYPE(SHUFFLES)

// The shuffles up and down of cl_intel_subgroups take a second value, for the lanes whose source lies outside the
// sub-group. Both values are shuffled before one is chosen, because every lane must take part in each shuffle.
#define INTEL_SHUFFLES(n, type)                                                                                        \
    ALIAS(n, type, intel_sub_group_shuffle)                                                                            \
    static OVERLOAD type##n shuffle_either(type##n current, type##n beyond, uint lane) {                               \
        type##n near = sub_group_shuffle(current, lane), far = sub_group_shuffle(beyond, lane);                        \
        return lane < __weft_lane_count() ? near : far;                                                                \
    }                                                                                                                  \
    OVERLOAD type##n intel_sub_group_shuffle_xor(type##n value, uint mask) {                                           \
        return sub_group_shuffle(value, __weft_lane() ^ mask);                                                         \
    }                                                                                                                  \
    OVERLOAD type##n intel_sub_group_shuffle_down(type##n current, type##n next, uint delta) {                         \
        return shuffle_either(current, next, __weft_lane() + delta);                                                   \
    }                                                                                                                  \
    OVERLOAD type##n intel_sub_group_shuffle_up(type##n previous, type##n current, uint delta) {                       \
        return shuffle_either(current, previous, __weft_lane() - delta);                                               \
    }
#define INTEL_SHUFFLES_OF_TYPE(type) EACH_SIZE(INTEL_SHUFFLES, type)
EACH_TYPE(INTEL_SHUFFLES_OF_TYPE)

#define INTEL_BROADCASTS(type) EACH_SIZE(ALIAS, type, intel_sub_group_broadcast)
EACH_NARROW(INTEL_BROADCASTS)
