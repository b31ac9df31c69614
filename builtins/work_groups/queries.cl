// The work-item functions, such as get_global_id and get_local_size. Each reads primitives that the compiler supplies.
// libclc leaves these to the target.
#include "builtins/overloads.h"
#include "builtins/primitives.h"

// `beyond` is the specified result for a dimension above 2. With a constant dimension, only one primitive remains.
#define BY_DIMENSION(name, primitive, beyond)                                                                          \
    CONST_OVERLOAD size_t name(uint dimension) {                                                                       \
        return dimension == 0 ? primitive(0) : dimension == 1 ? primitive(1) : dimension == 2 ? primitive(2) : beyond; \
    }
BY_DIMENSION(get_global_id, __weft_global_id, 0)
BY_DIMENSION(get_local_id, __weft_local_id, 0)
BY_DIMENSION(get_group_id, __weft_group_id, 0)
BY_DIMENSION(get_global_offset, __weft_global_offset, 0)
BY_DIMENSION(get_global_size, __weft_global_size, 1)
BY_DIMENSION(get_local_size, __weft_local_size, 1)
BY_DIMENSION(get_enqueued_local_size, __weft_enqueued_local_size, 1)
BY_DIMENSION(get_num_groups, __weft_group_count, 1)

CONST_OVERLOAD uint get_work_dim(void) { return __weft_launch()->dimensions; }

CONST_OVERLOAD size_t get_global_linear_id(void) {
    size_t x = __weft_global_id(0) - __weft_global_offset(0);
    size_t y = __weft_global_id(1) - __weft_global_offset(1);
    size_t z = __weft_global_id(2) - __weft_global_offset(2);
    return (z * __weft_global_size(1) + y) * __weft_global_size(0) + x;
}

CONST_OVERLOAD size_t get_local_linear_id(void) {
    return (__weft_local_id(2) * __weft_local_size(1) + __weft_local_id(1)) * __weft_local_size(0) + __weft_local_id(0);
}
