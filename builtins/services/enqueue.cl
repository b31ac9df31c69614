// The built-ins of device-side enqueue, with which a kernel launches other kernels: ndrange_*, the event functions, and
// the functions that Clang calls for enqueue_kernel and the queries about a block. Most only pass their arguments to
// the driver, as contracts/enqueue_abi.h describes. libclc has none of them.
#include "builtins/overloads.h"
#include "builtins/primitives.h"
#include "contracts/enqueue_abi.h"

#define DRIVER(service, ...) __weft_launch()->enqueue->service(__weft_launch()->parent, ##__VA_ARGS__)

// OpenCL C allows no cast to or from an opaque type such as queue_t, so this reads the variable's bytes.
#define REINTERPRET(type, variable) (*(private type *)&(variable))

static ndrange_t make_range(uint dimensions, const private size_t *offset, const private size_t *global_size,
                            const private size_t *group_size) {
    ndrange_t range = {dimensions, {0}, {0}, {0}};
    for (uint d = 0; d < dimensions; d++) {
        range.globalWorkOffset[d] = offset ? offset[d] : 0;
        range.globalWorkSize[d] = global_size[d];
        range.localWorkSize[d] = group_size ? group_size[d] : 0;
    }
    return range;
}

#define RANGES(n, type, address)                                                                                       \
    OVERLOAD ndrange_t ndrange_##n##D(type size) { return make_range(n, 0, address size, 0); }                         \
    OVERLOAD ndrange_t ndrange_##n##D(type size, type group) { return make_range(n, 0, address size, address group); } \
    OVERLOAD ndrange_t ndrange_##n##D(type offset, type size, type group) {                                            \
        return make_range(n, address offset, address size, address group);                                             \
    }
RANGES(1, size_t, &)
RANGES(2, const private size_t *, )
RANGES(3, const private size_t *, )

OVERLOAD queue_t get_default_queue(void) {
    WeftQueue queue = __weft_launch()->default_queue;
    return REINTERPRET(queue_t, queue);
}

// The event is stored here and not by the driver, so that check mode sees the store.
static int enqueue(private WeftEnqueue *request, WeftEvent *event) {
    request->wants_event = event != 0;
    int result = DRIVER(enqueue, request);
    if (event && result == CLK_SUCCESS) *event = request->event;
    return result;
}

// The groups of parameters that Clang passes. The flags are unused, because every child starts after its parent's last
// work-item has ended, which satisfies any of them.
#define LAUNCH queue_t queue, UNUSED int flags, const private WeftRange *range
#define EVENTS uint wait_count, const WeftEvent *wait_list, WeftEvent *event
#define BLOCK const char *name, const WeftBlock *block
#define LOCAL_SIZES uint local_count, const private ulong *local_sizes

int __enqueue_kernel_events_varargs(LAUNCH, EVENTS, BLOCK, LOCAL_SIZES) {
    WeftEnqueue request = {
        REINTERPRET(WeftQueue, queue), name, block, range, local_sizes, wait_list, local_count, wait_count, 0, 0};
    return enqueue(&request, event);
}

int __enqueue_kernel_basic_events(LAUNCH, EVENTS, BLOCK) {
    return __enqueue_kernel_events_varargs(queue, flags, range, wait_count, wait_list, event, name, block, 0, 0);
}

int __enqueue_kernel_varargs(LAUNCH, BLOCK, LOCAL_SIZES) {
    return __enqueue_kernel_events_varargs(queue, flags, range, 0, 0, 0, name, block, local_count, local_sizes);
}

int __enqueue_kernel_basic(LAUNCH, BLOCK) { return __enqueue_kernel_varargs(queue, flags, range, name, block, 0, 0); }

OVERLOAD int enqueue_marker(queue_t queue, uint wait_count, const clk_event_t *wait_list, clk_event_t *event) {
    WeftEnqueue request = {
        .queue = REINTERPRET(WeftQueue, queue), .wait_list = (const WeftEvent *)wait_list, .wait_count = wait_count};
    return enqueue(&request, (WeftEvent *)event);
}

#define QUERIED const char *name, UNUSED const WeftBlock *block

uint __get_kernel_work_group_size_impl(QUERIED) { return DRIVER(query_block, name, WEFT_QUERY_GROUP_LIMIT, 0); }

uint __get_kernel_preferred_work_group_size_multiple_impl(QUERIED) {
    return DRIVER(query_block, name, WEFT_QUERY_GROUP_MULTIPLE, 0);
}

uint __get_kernel_max_sub_group_size_for_ndrange_impl(const private WeftRange *range, QUERIED) {
    return DRIVER(query_block, name, WEFT_QUERY_SUB_GROUP_SIZE, range);
}

uint __get_kernel_sub_group_count_for_ndrange_impl(const private WeftRange *range, QUERIED) {
    return DRIVER(query_block, name, WEFT_QUERY_SUB_GROUP_COUNT, range);
}

OVERLOAD clk_event_t create_user_event(void) {
    WeftEvent event = DRIVER(create_user_event);
    return REINTERPRET(clk_event_t, event);
}

OVERLOAD bool is_valid_event(clk_event_t event) { return DRIVER(is_valid_event, REINTERPRET(WeftEvent, event)); }
OVERLOAD void retain_event(clk_event_t event) { DRIVER(retain_event, REINTERPRET(WeftEvent, event)); }
OVERLOAD void release_event(clk_event_t event) { DRIVER(release_event, REINTERPRET(WeftEvent, event)); }

OVERLOAD void set_user_event_status(clk_event_t event, int status) {
    DRIVER(set_user_event_status, REINTERPRET(WeftEvent, event), status);
}

OVERLOAD void capture_event_profiling_info(clk_event_t event, clk_profiling_info name, global void *value) {
    if (name == CLK_PROFILING_COMMAND_EXEC_TIME) DRIVER(capture_times, REINTERPRET(WeftEvent, event), value);
}
