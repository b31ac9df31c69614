// The interface of device-side enqueue: how the built-ins in builtins/services/enqueue.cl ask the driver
// (runtime/device_enqueue/) to enqueue kernels and to manage events. This header is read as C and as OpenCL C.
//
// WeftRange and WeftBlock mirror layouts that Clang puts in portable bitcode. Program binaries store that bitcode, so
// those two are frozen. The rest may change between releases.
#pragma once

#include "contracts/kernel_abi.h"

#ifdef __OPENCL_C_VERSION__
#pragma OPENCL EXTENSION __cl_clang_function_pointers : enable
#endif

// The bits of a queue_t and of a clk_event_t. Neither is an address, so the driver can check any value.
typedef uint64_t WeftQueue;
typedef uint64_t WeftEvent;

// An ndrange_t. A group size of zeros leaves the choice to the driver.
typedef struct WeftRange {
    uint32_t dimensions;
    uint64_t offset[3], global_size[3], group_size[3];
} WeftRange;

// The start of a block literal, as Clang lays it out. The values that the block captures follow.
typedef struct WeftBlock {
    uint32_t size, alignment;
} WeftBlock;

// A call of enqueue_kernel, or without a kernel one of enqueue_marker.
typedef struct WeftEnqueue {
    WeftQueue queue;
    const char *kernel_name; // of the block
    const WeftBlock *block;
    const WeftRange *range;
    const uint64_t *local_sizes;
    const WeftEvent *wait_list;
    uint32_t local_count, wait_count;
    uint32_t wants_event;
    WeftEvent event; // the driver's answer
} WeftEnqueue;

typedef enum WeftBlockQuery {
    WEFT_QUERY_GROUP_LIMIT,
    WEFT_QUERY_GROUP_MULTIPLE,
    WEFT_QUERY_SUB_GROUP_SIZE,
    WEFT_QUERY_SUB_GROUP_COUNT, // the only one that needs a range
} WeftBlockQuery;

// The driver's functions that the built-ins call. `parent` is WeftLaunch.parent.
struct WeftEnqueueServices {
    int (*enqueue)(WEFT_GLOBAL WeftParent *parent, WeftEnqueue *request); // gives enqueue_kernel's result
    uint32_t (*query_block)(WEFT_GLOBAL WeftParent *parent, const char *kernel_name, uint32_t query,
                            const WeftRange *range);
    WeftEvent (*create_user_event)(WEFT_GLOBAL WeftParent *parent);
    uint32_t (*is_valid_event)(WEFT_GLOBAL WeftParent *parent, WeftEvent event);
    void (*retain_event)(WEFT_GLOBAL WeftParent *parent, WeftEvent event);
    void (*release_event)(WEFT_GLOBAL WeftParent *parent, WeftEvent event);
    void (*set_user_event_status)(WEFT_GLOBAL WeftParent *parent, WeftEvent event, int status);
    void (*capture_times)(WEFT_GLOBAL WeftParent *parent, WeftEvent event, WEFT_GLOBAL void *times);
};
