// The sub-group reductions and scans, such as sub_group_reduce_add, with their non-uniform, clustered and logical
// forms. Each covers the lanes that reach it together, so the uniform forms simply call the non-uniform ones.
#include "builtins/sub_groups/lanes.h"

#define ADD(x, y) ((x) + (y))
#define MUL(x, y) ((x) * (y))
#define AND(x, y) ((x) & (y))
#define OR(x, y) ((x) | (y))
#define XOR(x, y) ((x) ^ (y))

// An inclusive scan is the exclusive one combined with the lane's own value, in the type `wide`. `narrow` converts a
// result back to `type`. For a signed min or max it saturates, to turn the carrier's identity into the type's.
#define OPERATION(type, carrier, name, operation, combine, wide, narrow)                                               \
    OVERLOAD type sub_group_non_uniform_reduce_##name(type value) {                                                    \
        return __weft_reduce_##carrier(value, operation, 0);                                                           \
    }                                                                                                                  \
    OVERLOAD type sub_group_clustered_reduce_##name(type value, uint cluster) {                                        \
        return __weft_reduce_##carrier(value, operation, cluster_size(cluster));                                       \
    }                                                                                                                  \
    OVERLOAD type sub_group_non_uniform_scan_exclusive_##name(type value) {                                            \
        return narrow((wide)__weft_scan_##carrier(value, operation, 0));                                               \
    }                                                                                                                  \
    OVERLOAD type sub_group_non_uniform_scan_inclusive_##name(type value) {                                            \
        return combine((wide)__weft_scan_##carrier(value, operation, 0), (wide)value);                                 \
    }
#define CARRIED(type, carrier, name, operation, combine) OPERATION(type, carrier, name, operation, combine, carrier, )

#define SIGNED_uint int
#define SIGNED_ulong long
#define SIGNED(type, carrier, name, operation)                                                                         \
    OPERATION(type, carrier, name, operation, name, SIGNED_##carrier, convert_##type##_sat)

EACH_INTEGER_CARRIED(CARRIED, add, WEFT_LANE_ADD, ADD)
EACH_INTEGER_CARRIED(CARRIED, mul, WEFT_LANE_MUL, MUL)
EACH_INTEGER_CARRIED(CARRIED, and, WEFT_LANE_AND, AND)
EACH_INTEGER_CARRIED(CARRIED, or, WEFT_LANE_OR, OR)
EACH_INTEGER_CARRIED(CARRIED, xor, WEFT_LANE_XOR, XOR)
EACH_SIGNED_CARRIED(SIGNED, min, WEFT_LANE_MIN)
EACH_SIGNED_CARRIED(SIGNED, max, WEFT_LANE_MAX)
EACH_UNSIGNED_CARRIED(CARRIED, min, WEFT_LANE_UNSIGNED_MIN, min)
EACH_UNSIGNED_CARRIED(CARRIED, max, WEFT_LANE_UNSIGNED_MAX, max)
EACH_FLOAT_CARRIED(CARRIED, add, WEFT_LANE_ADD, ADD)
EACH_FLOAT_CARRIED(CARRIED, mul, WEFT_LANE_MUL, MUL)
EACH_FLOAT_CARRIED(CARRIED, min, WEFT_LANE_MIN, fmin)
EACH_FLOAT_CARRIED(CARRIED, max, WEFT_LANE_MAX, fmax)

#define EACH_FORM(F, ...) F(reduce, __VA_ARGS__) F(scan_exclusive, __VA_ARGS__) F(scan_inclusive, __VA_ARGS__)

#define LOGICAL_FORM(form, name)                                                                                       \
    OVERLOAD int sub_group_non_uniform_##form##_logical_##name(int predicate) {                                        \
        return sub_group_non_uniform_##form##_##name(predicate != 0) & 1;                                              \
    }
#define LOGICAL(name)                                                                                                  \
    EACH_FORM(LOGICAL_FORM, name)                                                                                      \
    OVERLOAD int sub_group_clustered_reduce_logical_##name(int predicate, uint cluster) {                              \
        return sub_group_clustered_reduce_##name(predicate != 0, cluster);                                             \
    }
LOGICAL(and)
LOGICAL(or)
LOGICAL(xor)

#define UNIFORM_FORM(form, prefix, name, type)                                                                         \
    OVERLOAD type prefix##_##form##_##name(type value) { return sub_group_non_uniform_##form##_##name(value); }
#define UNIFORM(type, prefix)                                                                                          \
    EACH_FORM(UNIFORM_FORM, prefix, add, type)                                                                         \
    EACH_FORM(UNIFORM_FORM, prefix, min, type)                                                                         \
    EACH_FORM(UNIFORM_FORM, prefix, max, type)
EACH_TYPE(UNIFORM, sub_group)
EACH_NARROW(UNIFORM, intel_sub_group)
