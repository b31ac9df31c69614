// The atomic functions that OpenCL C 2.0 takes from C11, such as atomic_load and atomic_fetch_add, and those of
// cl_ext_float_atomics. The processor keeps all memory coherent, so the scope is ignored. Most orders other than
// relaxed become sequentially consistent, where that costs nothing on a CPU.
//
// libclc's are not used because they take pointers (see pack/libclc.c), and it has only a few of the overloads.
#include "builtins/overloads.h"

// Given name_explicit(..., order), defines name(...) and name_explicit(..., order, scope).
#define LIST(...) __VA_ARGS__
#define OTHER_FORMS(result, name, parameters, arguments)                                                               \
    OVERLOAD result name(LIST parameters) { return name##_explicit(LIST arguments, memory_order_seq_cst); }            \
    OVERLOAD result name##_explicit(LIST parameters, memory_order order, UNUSED memory_scope scope) {                  \
        return name##_explicit(LIST arguments, order);                                                                 \
    }

#define IN_ORDER(order, operation, ...)                                                                                \
    (order == memory_order_relaxed ? operation(__VA_ARGS__, __ATOMIC_RELAXED)                                          \
                                   : operation(__VA_ARGS__, __ATOMIC_SEQ_CST))

// `bits` is the unsigned type of the object's size.
#define ACCESSES(space, type, bits)                                                                                    \
    OVERLOAD void atomic_init(volatile space atomic_##type *object, type value) { *(space type *)object = value; }     \
                                                                                                                       \
    OVERLOAD type atomic_load_explicit(volatile space atomic_##type *object, memory_order order) {                     \
        return as_##type((bits)IN_ORDER(order, __atomic_load_n, (space bits *)object));                                \
    }                                                                                                                  \
    OTHER_FORMS(type, atomic_load, (volatile space atomic_##type * object), (object))                                  \
                                                                                                                       \
    OVERLOAD void atomic_store_explicit(volatile space atomic_##type *object, type value, memory_order order) {        \
        if (order == memory_order_release)                                                                             \
            __atomic_store_n((space bits *)object, as_##bits(value), __ATOMIC_RELEASE);                                \
        else                                                                                                           \
            IN_ORDER(order, __atomic_store_n, (space bits *)object, as_##bits(value));                                 \
    }                                                                                                                  \
    OTHER_FORMS(void, atomic_store, (volatile space atomic_##type * object, type value), (object, value))              \
                                                                                                                       \
    OVERLOAD type atomic_exchange_explicit(volatile space atomic_##type *object, type value, memory_order order) {     \
        return as_##type((bits)IN_ORDER(order, __atomic_exchange_n, (space bits *)object, as_##bits(value)));          \
    }                                                                                                                  \
    OTHER_FORMS(type, atomic_exchange, (volatile space atomic_##type * object, type value), (object, value))

#define COMPARE_EXCHANGE(name, expected_space, space, type, bits)                                                      \
    OVERLOAD bool name(volatile space atomic_##type *object, expected_space type *expected, type value) {              \
        bits seen = as_##bits(*expected);                                                                              \
        bool exchanged = __atomic_compare_exchange_n((space bits *)object, &seen, as_##bits(value), false,             \
                                                     __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST);                              \
        if (!exchanged) *expected = as_##type(seen);                                                                   \
        return exchanged;                                                                                              \
    }                                                                                                                  \
    OVERLOAD bool name##_explicit(volatile space atomic_##type *object, expected_space type *expected, type value,     \
                                  UNUSED memory_order success, UNUSED memory_order failure) {                          \
        return name(object, expected, value);                                                                          \
    }                                                                                                                  \
    OVERLOAD bool name##_explicit(volatile space atomic_##type *object, expected_space type *expected, type value,     \
                                  UNUSED memory_order success, UNUSED memory_order failure,                            \
                                  UNUSED memory_scope scope) {                                                         \
        return name(object, expected, value);                                                                          \
    }
#define COMPARE_EXCHANGES(...)                                                                                         \
    COMPARE_EXCHANGE(atomic_compare_exchange_strong, __VA_ARGS__)                                                      \
    COMPARE_EXCHANGE(atomic_compare_exchange_weak, __VA_ARGS__)

#define FETCH(operation, space, type, operand)                                                                         \
    OVERLOAD type atomic_fetch_##operation##_explicit(volatile space atomic_##type *object, operand value,             \
                                                      memory_order order) {                                            \
        return IN_ORDER(order, __atomic_fetch_##operation, (space type *)object, (type)value);                         \
    }                                                                                                                  \
    OTHER_FORMS(type, atomic_fetch_##operation, (volatile space atomic_##type * object, operand value), (object, value))
#define FETCHES(...)                                                                                                   \
    FETCH(add, __VA_ARGS__)                                                                                            \
    FETCH(sub, __VA_ARGS__)                                                                                            \
    FETCH(min, __VA_ARGS__)                                                                                            \
    FETCH(max, __VA_ARGS__)                                                                                            \
    FETCH(and, __VA_ARGS__)                                                                                            \
    FETCH(or, __VA_ARGS__)                                                                                             \
    FETCH(xor, __VA_ARGS__)

// cl_ext_float_atomics.
#define REAL_FETCHES(type, space)                                                                                      \
    FETCH(add, space, type, type)                                                                                      \
    FETCH(sub, space, type, type)                                                                                      \
    FETCH(min, space, type, type)                                                                                      \
    FETCH(max, space, type, type)

// Clang's header also declares atomic_store for half with an atomic_half as the value. A call of atomic_store would
// therefore be ambiguous in this file, so these overloads use an exchange.
#define HALF_STORE(space, name, ...)                                                                                   \
    OVERLOAD void name(volatile space atomic_half *object, atomic_half value, ##__VA_ARGS__) {                         \
        atomic_exchange(object, *(private half *)&value);                                                              \
    }
#define HALF_STORES(space)                                                                                             \
    HALF_STORE(space, atomic_store)                                                                                    \
    HALF_STORE(space, atomic_store_explicit, UNUSED memory_order order)                                                \
    HALF_STORE(space, atomic_store_explicit, UNUSED memory_order order, UNUSED memory_scope scope)

#define FLAGS(space)                                                                                                   \
    OVERLOAD bool atomic_flag_test_and_set_explicit(volatile space atomic_flag *flag, memory_order order) {            \
        return atomic_exchange_explicit((volatile space atomic_int *)flag, 1, order);                                  \
    }                                                                                                                  \
    OTHER_FORMS(bool, atomic_flag_test_and_set, (volatile space atomic_flag * flag), (flag))                           \
    OVERLOAD void atomic_flag_clear_explicit(volatile space atomic_flag *flag, memory_order order) {                   \
        atomic_store_explicit((volatile space atomic_int *)flag, 0, order);                                            \
    }                                                                                                                  \
    OTHER_FORMS(void, atomic_flag_clear, (volatile space atomic_flag * flag), (flag))

#define EACH_ATOMIC_TYPE(F, ...)                                                                                       \
    F(__VA_ARGS__, int, uint)                                                                                          \
    F(__VA_ARGS__, uint, uint)                                                                                         \
    F(__VA_ARGS__, long, ulong)                                                                                        \
    F(__VA_ARGS__, ulong, ulong)                                                                                       \
    F(__VA_ARGS__, float, uint)                                                                                        \
    F(__VA_ARGS__, double, ulong)

// The operands of mixed sign are for atomic_intptr_t and atomic_uintptr_t.
#define ATOMICS(space)                                                                                                 \
    EACH_ATOMIC_TYPE(ACCESSES, space)                                                                                  \
    FETCHES(space, int, int)                                                                                           \
    FETCHES(space, uint, uint)                                                                                         \
    FETCHES(space, long, long)                                                                                         \
    FETCHES(space, ulong, ulong)                                                                                       \
    FETCHES(space, long, ulong)                                                                                        \
    FETCHES(space, ulong, long)                                                                                        \
    ACCESSES(space, half, ushort)                                                                                      \
    HALF_STORES(space)                                                                                                 \
    EACH_FLOAT(REAL_FETCHES, space)                                                                                    \
    FLAGS(space)

#define ATOMICS_IN_NAMED_SPACE(space)                                                                                  \
    ATOMICS(space)                                                                                                     \
    EACH_ATOMIC_TYPE(COMPARE_EXCHANGES, private, space)                                                                \
    EACH_ATOMIC_TYPE(COMPARE_EXCHANGES, global, space)                                                                 \
    EACH_ATOMIC_TYPE(COMPARE_EXCHANGES, local, space)
ATOMICS_IN_NAMED_SPACE(global)
ATOMICS_IN_NAMED_SPACE(local)
ATOMICS(generic)
EACH_ATOMIC_TYPE(COMPARE_EXCHANGES, generic, generic)
