// The atomic functions of OpenCL C 1.x: atomic_* and the extensions' atom_*, both for 32 and 64 bits. The
// specification gives none of them a memory order. Programs build locks from xchg and cmpxchg all the same, so those
// two acquire and release.
//
// libclc's are not used because they take pointers (see pack/libclc.c), and it lacks the generic address space.
#include "builtins/overloads.h"

#define UPDATE(operation, prefix, space, type)                                                                         \
    OVERLOAD type prefix##_##operation(volatile space type *p, type value) {                                           \
        return __atomic_fetch_##operation((space type *)p, value, __ATOMIC_RELAXED);                                   \
    }

#define ATOMICS(prefix, space, type)                                                                                   \
    UPDATE(add, prefix, space, type)                                                                                   \
    UPDATE(sub, prefix, space, type)                                                                                   \
    UPDATE(min, prefix, space, type)                                                                                   \
    UPDATE(max, prefix, space, type)                                                                                   \
    UPDATE(and, prefix, space, type)                                                                                   \
    UPDATE(or, prefix, space, type)                                                                                    \
    UPDATE(xor, prefix, space, type)                                                                                   \
    OVERLOAD type prefix##_inc(volatile space type *p) { return prefix##_add(p, (type)1); }                            \
    OVERLOAD type prefix##_dec(volatile space type *p) { return prefix##_sub(p, (type)1); }                            \
    OVERLOAD type prefix##_xchg(volatile space type *p, type value) {                                                  \
        return __atomic_exchange_n((space type *)p, value, __ATOMIC_ACQ_REL);                                          \
    }                                                                                                                  \
    OVERLOAD type prefix##_cmpxchg(volatile space type *p, type expected, type value) {                                \
        __atomic_compare_exchange_n((space type *)p, &expected, value, false, __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE);     \
        return expected;                                                                                               \
    }

#define ATOMICS_IN_SPACE(space)                                                                                        \
    ATOMICS(atomic, space, int)                                                                                        \
    ATOMICS(atomic, space, uint)                                                                                       \
    ATOMICS(atomic, space, long)                                                                                       \
    ATOMICS(atomic, space, ulong)                                                                                      \
    ATOMICS(atom, space, int)                                                                                          \
    ATOMICS(atom, space, uint)                                                                                         \
    ATOMICS(atom, space, long)                                                                                         \
    ATOMICS(atom, space, ulong)                                                                                        \
    OVERLOAD float atomic_xchg(volatile space float *p, float value) {                                                 \
        return as_float(atomic_xchg((volatile space uint *)p, as_uint(value)));                                        \
    }
ATOMICS_IN_SPACE(global)
ATOMICS_IN_SPACE(local)
ATOMICS_IN_SPACE(generic)
