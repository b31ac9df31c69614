// The work-group functions, which libclc lacks: broadcasts, reductions, scans, work_group_all and work_group_any.
//
// They accumulate in the collective slot, which is local memory. Work-items perform an atomic operation on it in the
// order of their ids (see primitives.h), so the first can initialise it without a barrier, and each then gets its own
// exclusive scan. Every function ends with a barrier, after which the slot is free for the next.
#include "builtins/overloads.h"
#include "builtins/primitives.h"

#define SLOT(type) ((local type *)__weft_collective_slot())

#define BROADCASTS(type)                                                                                               \
    static OVERLOAD type read_slot(local type *slot) {                                                                 \
        type shared = *slot;                                                                                           \
        __weft_barrier(CLK_LOCAL_MEM_FENCE);                                                                           \
        return shared;                                                                                                 \
    }                                                                                                                  \
    static OVERLOAD type broadcast(type value, bool is_source) {                                                       \
        if (is_source) *SLOT(type) = value;                                                                            \
        __weft_barrier(CLK_LOCAL_MEM_FENCE);                                                                           \
        return read_slot(SLOT(type));                                                                                  \
    }                                                                                                                  \
    OVERLOAD type work_group_broadcast(type value, size_t x) { return broadcast(value, get_local_linear_id() == x); }  \
    OVERLOAD type work_group_broadcast(type value, size_t x, size_t y) {                                               \
        return work_group_broadcast(value, y * __weft_local_size(0) + x);                                              \
    }                                                                                                                  \
    OVERLOAD type work_group_broadcast(type value, size_t x, size_t y, size_t z) {                                     \
        return work_group_broadcast(value, x, z * __weft_local_size(1) + y);                                           \
    }

#define SCANS(type, operation, combine, identity)                                                                      \
    OVERLOAD type work_group_scan_exclusive_##operation(type value) {                                                  \
        if (get_local_linear_id() == 0) *SLOT(type) = identity;                                                        \
        type before = __atomic_fetch_##operation(SLOT(type), value, __ATOMIC_RELAXED);                                 \
        __weft_barrier(CLK_LOCAL_MEM_FENCE);                                                                           \
        return before;                                                                                                 \
    }                                                                                                                  \
    OVERLOAD type work_group_scan_inclusive_##operation(type value) {                                                  \
        return combine(work_group_scan_exclusive_##operation(value), value);                                           \
    }

#define INTEGER_REDUCTION(type, operation, combine, identity)                                                          \
    OVERLOAD type work_group_reduce_##operation(type value) {                                                          \
        work_group_scan_exclusive_##operation(value);                                                                  \
        return read_slot(SLOT(type));                                                                                  \
    }

// Floats cannot be combined in any order, and one after another is slow. So each work-item adds to one of 64 partial
// results, which a packet of any width can do at once, and the last work-item combines those as a tree.
#define FLOAT_REDUCTION(type, operation, combine, identity)                                                            \
    OVERLOAD type work_group_reduce_##operation(type value) {                                                          \
        size_t id = get_local_linear_id();                                                                             \
        local type *partial = SLOT(type);                                                                              \
        if (id == 0)                                                                                                   \
            for (int i = 0; i < 4; i++) vstore16((type##16)identity, i, partial);                                      \
        __atomic_fetch_##operation(partial + id % WEFT_MAX_WIDTH, value, __ATOMIC_RELAXED);                            \
        if (id == __weft_local_size(0) * __weft_local_size(1) * __weft_local_size(2) - 1) {                            \
            type##16 of16 = combine(combine(vload16(0, partial), vload16(1, partial)),                                 \
                                    combine(vload16(2, partial), vload16(3, partial)));                                \
            type##8 of8 = combine(of16.lo, of16.hi);                                                                   \
            type##4 of4 = combine(of8.lo, of8.hi);                                                                     \
            *partial = combine(combine(of4.x, of4.z), combine(of4.y, of4.w));                                          \
        }                                                                                                              \
        __weft_barrier(CLK_LOCAL_MEM_FENCE);                                                                           \
        return read_slot(partial);                                                                                     \
    }
_Static_assert(WEFT_MAX_WIDTH == 4 * 16, "four vectors hold the partial results");

#define SUM(x, y) ((x) + (y))
#define FUNCTIONS(type, REDUCTION, lowest, highest)                                                                    \
    BROADCASTS(type)                                                                                                   \
    SCANS(type, add, SUM, 0)                                                                                           \
    SCANS(type, min, min, highest)                                                                                     \
    SCANS(type, max, max, lowest)                                                                                      \
    REDUCTION(type, add, SUM, 0)                                                                                       \
    REDUCTION(type, min, fmin, highest)                                                                                \
    REDUCTION(type, max, fmax, lowest)
FUNCTIONS(int, INTEGER_REDUCTION, INT_MIN, INT_MAX)
FUNCTIONS(uint, INTEGER_REDUCTION, 0, UINT_MAX)
FUNCTIONS(long, INTEGER_REDUCTION, LONG_MIN, LONG_MAX)
FUNCTIONS(ulong, INTEGER_REDUCTION, 0, ULONG_MAX)
FUNCTIONS(float, FLOAT_REDUCTION, -INFINITY, INFINITY)
FUNCTIONS(double, FLOAT_REDUCTION, -INFINITY, INFINITY)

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
