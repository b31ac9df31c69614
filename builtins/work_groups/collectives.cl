// The work-group functions, which libclc lacks: broadcasts, reductions, scans, work_group_all and work_group_any.
//
// They accumulate in the collective slot, a word of local memory. Work-items perform an atomic operation on it in the
// order of their ids (see primitives.h), so the first can initialise it without a barrier, and each then gets its own
// exclusive scan. Every function ends with a barrier, after which the slot is free for the next.
#include "builtins/overloads.h"
#include "builtins/primitives.h"

#define SLOT(type) ((local type *)__weft_collective_slot())

#define BROADCASTS(type)                                                                                               \
    static OVERLOAD type broadcast(type value, bool is_source) {                                                       \
        if (is_source) *SLOT(type) = value;                                                                            \
        __weft_barrier(CLK_LOCAL_MEM_FENCE);                                                                           \
        type shared = *SLOT(type);                                                                                     \
        __weft_barrier(CLK_LOCAL_MEM_FENCE);                                                                           \
        return shared;                                                                                                 \
    }                                                                                                                  \
    OVERLOAD type work_group_broadcast(type value, size_t x) { return broadcast(value, get_local_linear_id() == x); }  \
    OVERLOAD type work_group_broadcast(type value, size_t x, size_t y) {                                               \
        return work_group_broadcast(value, y * __weft_local_size(0) + x);                                              \
    }                                                                                                                  \
    OVERLOAD type work_group_broadcast(type value, size_t x, size_t y, size_t z) {                                     \
        return work_group_broadcast(value, x, z * __weft_local_size(1) + y);                                           \
    }

#define COLLECTIVES(type, operation, combine, identity)                                                                \
    OVERLOAD type work_group_scan_exclusive_##operation(type value) {                                                  \
        if (get_local_linear_id() == 0) *SLOT(type) = identity;                                                        \
        type before = __atomic_fetch_##operation(SLOT(type), value, __ATOMIC_RELAXED);                                 \
        __weft_barrier(CLK_LOCAL_MEM_FENCE);                                                                           \
        return before;                                                                                                 \
    }                                                                                                                  \
    OVERLOAD type work_group_scan_inclusive_##operation(type value) {                                                  \
        return combine(work_group_scan_exclusive_##operation(value), value);                                           \
    }                                                                                                                  \
    OVERLOAD type work_group_reduce_##operation(type value) {                                                          \
        work_group_scan_exclusive_##operation(value);                                                                  \
        type total = *SLOT(type);                                                                                      \
        __weft_barrier(CLK_LOCAL_MEM_FENCE);                                                                           \
        return total;                                                                                                  \
    }

#define SUM(x, y) ((x) + (y))
#define FUNCTIONS(type, lowest, highest)                                                                               \
    BROADCASTS(type)                                                                                                   \
    COLLECTIVES(type, add, SUM, 0)                                                                                     \
    COLLECTIVES(type, min, min, highest)                                                                               \
    COLLECTIVES(type, max, max, lowest)
FUNCTIONS(int, INT_MIN, INT_MAX)
FUNCTIONS(uint, 0, UINT_MAX)
FUNCTIONS(long, LONG_MIN, LONG_MAX)
FUNCTIONS(ulong, 0, ULONG_MAX)
FUNCTIONS(float, -INFINITY, INFINITY)
FUNCTIONS(double, -INFINITY, INFINITY)

// Halves are combined as floats, so a sum is rounded to half only once.
#define THROUGH_FLOAT(name)                                                                                            \
    OVERLOAD half name(half value) { return (half)name((float)value); }
#define HALF_COLLECTIVES(operation)                                                                                    \
    THROUGH_FLOAT(work_group_scan_exclusive_##operation)                                                               \
    THROUGH_FLOAT(work_group_scan_inclusive_##operation)                                                               \
    THROUGH_FLOAT(work_group_reduce_##operation)
BROADCASTS(half)
HALF_COLLECTIVES(add)
HALF_COLLECTIVES(min)
HALF_COLLECTIVES(max)

OVERLOAD int work_group_all(int predicate) { return work_group_reduce_min((uint)(predicate != 0)); }
OVERLOAD int work_group_any(int predicate) { return work_group_reduce_max((uint)(predicate != 0)); }
