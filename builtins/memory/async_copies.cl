// The asynchronous copies between local and global memory, wait_group_events and prefetch. One thread runs the whole
// work-group, so dividing a copy among the work-items would gain nothing. The last work-item makes all of it, by which
// time the others have finished with that memory, and waiting for it is a barrier.
//
// libclc's are not used: they copy element by element, and were built with another target's address spaces.
#include "builtins/overloads.h"
#include "builtins/primitives.h"

static bool is_last_work_item(void) {
    return get_local_linear_id() == __weft_local_size(0) * __weft_local_size(1) * __weft_local_size(2) - 1;
}

#define COPY(type, to_space, from_space, to_stride, from_stride)                                                       \
    OVERLOAD event_t async_work_group_copy(to_space type *to, const from_space type *from, size_t count,               \
                                           event_t event) {                                                            \
        if (is_last_work_item()) __builtin_memcpy(to, from, count * sizeof(type));                                     \
        return event;                                                                                                  \
    }                                                                                                                  \
    OVERLOAD event_t async_work_group_strided_copy(to_space type *to, const from_space type *from, size_t count,       \
                                                   size_t stride, event_t event) {                                     \
        if (is_last_work_item())                                                                                       \
            for (size_t i = 0; i < count; i++)                                                                         \
                __builtin_memcpy(to + i * to_stride, from + i * from_stride, sizeof(type));                            \
        return event;                                                                                                  \
    }

// A prefetch is only a hint, and the processor's own prefetcher does better without it.
#define COPIES(n, type)                                                                                                \
    COPY(type##n, local, global, 1, stride)                                                                            \
    COPY(type##n, global, local, stride, 1)                                                                            \
    OVERLOAD void prefetch(UNUSED const global type##n *p, UNUSED size_t count) {}
#define COPIES_OF_TYPE(type) EACH_SIZE(COPIES, type)
EACH_TYPE(COPIES_OF_TYPE)

#define WAIT(space)                                                                                                    \
    OVERLOAD void wait_group_events(UNUSED int count, UNUSED space event_t *events) {                                  \
        __weft_barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);                                                    \
    }
WAIT(private)
WAIT(generic)
