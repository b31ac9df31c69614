// vload_half, vstore_half and their vector and aligned forms, which keep floats and doubles in memory as halves. Each
// is an access and a conversion. libclc's are not used because they take pointers (see pack/libclc.c).
#include "builtins/conversions/rounding.h"
#include "builtins/overloads.h"

#define LOADS(space)                                                                                                   \
    OVERLOAD float vload_half(size_t offset, const space half *p) { return p[offset]; }                                \
    EACH_VECTOR_SIZE(VECTOR_LOADS, space)
#define VECTOR_LOADS(n, space)                                                                                         \
    OVERLOAD float##n vload_half##n(size_t offset, const space half *p) {                                              \
        return CAST(n, float, vload##n(offset, p));                                                                    \
    }                                                                                                                  \
    OVERLOAD float##n vloada_half##n(size_t offset, const space half *p) {                                             \
        return CAST(n, float, vload##n(0, p + offset * vec_step(half##n)));                                            \
    }
EACH_SPACE(LOADS)

#define STORES(suffix, mode, space, type)                                                                              \
    OVERLOAD void vstore_half##suffix(type data, size_t offset, space half *p) {                                       \
        p[offset] = convert_half##suffix(data);                                                                        \
    }                                                                                                                  \
    EACH_VECTOR_SIZE(VECTOR_STORES, suffix, space, type)
#define VECTOR_STORES(n, suffix, space, type)                                                                          \
    OVERLOAD void vstore_half##n##suffix(type##n data, size_t offset, space half *p) {                                 \
        vstore##n(convert_half##n##suffix(data), offset, p);                                                           \
    }                                                                                                                  \
    OVERLOAD void vstorea_half##n##suffix(type##n data, size_t offset, space half *p) {                                \
        vstore##n(convert_half##n##suffix(data), 0, p + offset * vec_step(half##n));                                   \
    }
#define STORES_IN_SPACE(space)                                                                                         \
    EACH_ROUNDING(STORES, TO_NEAREST_EVEN, space, float) EACH_ROUNDING(STORES, TO_NEAREST_EVEN, space, double)
EACH_WRITABLE_SPACE(STORES_IN_SPACE)
