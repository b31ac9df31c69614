// vloadn and vstoren, which load and store a vector at an address that need only be aligned for one element. libclc's
// are not used because they take pointers (see pack/libclc.c), and it lacks half and the generic address space.
#include "builtins/overloads.h"

#define UNALIGNED(n, type) typedef type##n unaligned_##type##n __attribute__((aligned(sizeof(type))));

#define LOAD(n, space, type)                                                                                           \
    OVERLOAD type##n vload##n(size_t offset, const space type *p) {                                                    \
        return *(const space unaligned_##type##n *)(p + offset * n);                                                   \
    }
#define STORE(n, space, type)                                                                                          \
    OVERLOAD void vstore##n(type##n data, size_t offset, space type *p) {                                              \
        *(space unaligned_##type##n *)(p + offset * n) = data;                                                         \
    }

// The type of a vector of three has room for a fourth element, which these must not touch.
#define LOAD_3(space, type)                                                                                            \
    OVERLOAD type##3 vload3(size_t offset, const space type *p) {                                                      \
        p += offset * 3;                                                                                               \
        return (type##3)(p[0], p[1], p[2]);                                                                            \
    }
#define STORE_3(space, type)                                                                                           \
    OVERLOAD void vstore3(type##3 data, size_t offset, space type *p) {                                                \
        p += offset * 3;                                                                                               \
        p[0] = data.x;                                                                                                 \
        p[1] = data.y;                                                                                                 \
        p[2] = data.z;                                                                                                 \
    }

#define LOADS(space, type) EACH_POWER_OF_TWO(LOAD, space, type) LOAD_3(space, type)
#define STORES(space, type) EACH_POWER_OF_TWO(STORE, space, type) STORE_3(space, type)
#define ACCESSES(type) EACH_POWER_OF_TWO(UNALIGNED, type) EACH_SPACE(LOADS, type) EACH_WRITABLE_SPACE(STORES, type)
EACH_TYPE(ACCESSES)
