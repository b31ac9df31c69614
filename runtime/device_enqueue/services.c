// Implements the driver's half of enqueue_kernel, enqueue_marker, the queries about blocks and the functions on
// clk_event_t. Running kernels call these, from many threads at once. An enqueue only adds a node to the launch tree;
// the node runs after the calling kernel has ended.
#include "runtime/device_enqueue/services.h"

#include "runtime/device_enqueue/child_range.h"
#include "runtime/device_enqueue/device_events.h"
#include "runtime/device_enqueue/device_queue.h"
#include "runtime/program/group_limits.h"
#include "support/allocate.h"

#include <string.h>
#include <sys/param.h>

// The results that OpenCL C defines for enqueue_kernel.
enum {
    CLK_SUCCESS = 0,
    CLK_OUT_OF_RESOURCES = -5,
    CLK_INVALID_ARG_SIZE = -51,
    CLK_INVALID_EVENT_WAIT_LIST = -57,
    CLK_EVENT_ALLOCATION_FAILURE = -100,
    CLK_ENQUEUE_FAILURE = -101,
    CLK_INVALID_QUEUE = -102,
    CLK_INVALID_NDRANGE = -160,
    CLK_DEVICE_QUEUE_FULL = -161,
};

// How much of its queue's size a command uses, besides its block and its wait list.
enum { COMMAND_BYTES = 64 };

typedef struct EnqueueResult {
    int code;
    const char *reason;
} EnqueueResult;

#define REFUSE_UNLESS(condition, code, reason)                                                                         \
    do {                                                                                                               \
        if (!(condition)) return (EnqueueResult){code, reason};                                                        \
    } while (0)

static const EnqueueResult accepted = {CLK_SUCCESS, NULL};

static Variants *find_block(const LaunchTree *tree, const char *kernel) {
    return module_find_block(tree->root->variants->module, kernel);
}

static EnqueueResult plan_child(const WeftEnqueue *request, TreeNode *plan) {
    Variants *variants = find_block(plan->tree, request->kernel_name);
    REFUSE_UNLESS(variants, CLK_OUT_OF_RESOURCES, "the program has no kernel for the block");
    const KernelDescription *block = variants->description;
    REFUSE_UNLESS(request->block->size >= sizeof(WeftBlock) && request->block->alignment &&
                      powerof2(request->block->alignment),
                  CLK_OUT_OF_RESOURCES, "the block does not begin with its size and alignment");
    plan->range = *request->range;
    const char *fault = complete_range(plan->tree, block, &plan->range);
    REFUSE_UNLESS(!fault, CLK_INVALID_NDRANGE, fault);
    REFUSE_UNLESS(request->local_count == block->argument_count - 1, CLK_INVALID_ARG_SIZE,
                  "the block has another number of local arguments");
    for (uint32_t i = 0; i < request->local_count; i++)
        REFUSE_UNLESS(request->local_sizes[i], CLK_INVALID_ARG_SIZE, "a local argument has the size zero");
    REFUSE_UNLESS(child_local_size(block, request->local_sizes, NULL) != UINT64_MAX, CLK_OUT_OF_RESOURCES,
                  "the block needs more than CL_DEVICE_LOCAL_MEM_SIZE");
    REFUSE_UNLESS(block->private_size <= launch_private_limit(), CLK_OUT_OF_RESOURCES,
                  "the block needs too much private memory");
    if (plan->range.dimensions) plan->variants = variants;
    plan->queued_bytes += request->block->size;
    return accepted;
}

// Makes all the checks that need no lock, and fills in `plan`.
static EnqueueResult plan_node(const WeftEnqueue *request, TreeNode *plan) {
    plan->queue = find_queue(plan->tree, request->queue);
    REFUSE_UNLESS(plan->queue, CLK_INVALID_QUEUE,
                  request->queue ? "the queue is neither an argument nor the default queue"
                                 : "the queue is null, as the default queue is until the host creates one");
    REFUSE_UNLESS(!request->wait_list == !request->wait_count, CLK_INVALID_EVENT_WAIT_LIST,
                  "the wait list and its length disagree");
    REFUSE_UNLESS(request->kernel_name || request->wait_count, CLK_INVALID_EVENT_WAIT_LIST,
                  "a marker needs a wait list");
    plan->queued_bytes = COMMAND_BYTES + (uint64_t)request->wait_count * sizeof(WeftEvent);
    return request->kernel_name ? plan_child(request, plan) : accepted;
}

// One allocation holds the node, its waits, its local sizes and its copy of the block.
static TreeNode *make_node(const WeftEnqueue *request, const TreeNode *plan) {
    const WeftBlock block = plan->variants ? *request->block : (WeftBlock){0};
    size_t alignment = MAX(block.alignment, _Alignof(max_align_t));
    size_t sizes_at = sizeof(TreeNode) + request->wait_count * sizeof(Wait);
    size_t block_at = roundup(sizes_at + request->local_count * sizeof(uint64_t), alignment);
    unsigned char *bytes = allocate_aligned(alignment, block_at + block.size);
    if (!bytes) return NULL;
    TreeNode *node = memcpy(bytes, plan, sizeof *plan);
    if (request->local_count)
        node->local_sizes = memcpy(bytes + sizes_at, request->local_sizes, request->local_count * sizeof(uint64_t));
    if (block.size) node->block = memcpy(bytes + block_at, request->block, block.size);
    return node;
}

static EnqueueResult add_to_tree(WeftEnqueue *request, TreeNode *node) {
    LaunchTree *tree = node->tree;
    for (uint32_t i = 0; i < request->wait_count; i++)
        REFUSE_UNLESS(device_event_find(tree, request->wait_list[i]), CLK_INVALID_EVENT_WAIT_LIST,
                      "an entry of the wait list is not an event");
    REFUSE_UNLESS(node->queue->bytes + node->queued_bytes <= device_queue_size(node->queue->handle),
                  CLK_DEVICE_QUEUE_FULL, "the queue is full; give it a larger CL_QUEUE_SIZE");
    if (request->wants_event) node->event = request->event = device_event_create(tree, false);
    REFUSE_UNLESS(node->event != WEFT_NO_HANDLE, CLK_EVENT_ALLOCATION_FAILURE, "there is no room for another event");

    for (uint32_t i = 0; i < request->wait_count; i++) {
        DeviceEvent *event = device_event_find(tree, request->wait_list[i]);
        if (event) device_event_await(event, node, &node->waits[i]); // a racing work-item may change the list
    }
    node->queue->bytes += node->queued_bytes;
    node->next = node->parent->children;
    node->parent->children = node;
    node->parent->unfinished++;
    return accepted;
}

static int enqueue(TreeNode *parent, WeftEnqueue *request) {
    LaunchTree *tree = parent->tree;
    const Variants *caller = parent->variants ? parent->variants : tree->root->variants;
    TreeNode plan = {.tree = tree, .parent = parent, .dependency_count = 1, .unfinished = 1}, *node = NULL;
    EnqueueResult result = plan_node(request, &plan);
    if (!result.code && !(node = make_node(request, &plan)))
        result = (EnqueueResult){CLK_OUT_OF_RESOURCES, "the host is out of memory"};

    pthread_mutex_lock(&tree->lock);
    if (node) result = add_to_tree(request, node);
    if (result.code && !tree->first_error.reason)
        tree->first_error = (EnqueueError){caller->description->name, result.reason};
    pthread_mutex_unlock(&tree->lock);

    if (!result.code) return CLK_SUCCESS;
    deallocate(node);
    return caller->description->has_debug_information ? result.code : CLK_ENQUEUE_FAILURE;
}

static uint32_t query_block(TreeNode *parent, const char *kernel, uint32_t query, const WeftRange *given) {
    const Variants *variants = find_block(parent->tree, kernel);
    if (!variants) return 0;
    size_t lanes = kernel_sub_group_size(variants->description);
    switch (query) {
    case WEFT_QUERY_GROUP_LIMIT: return kernel_group_limit(variants->description);
    // Portable bitcode from SPIR-V learns the size of a block's sub-groups from this answer (spirv_expand.c).
    case WEFT_QUERY_GROUP_MULTIPLE: return MIN(lanes, kernel_group_limit(variants->description));
    case WEFT_QUERY_SUB_GROUP_SIZE: return lanes;
    default: break;
    }
    WeftRange range = *given;
    if (complete_range(parent->tree, variants->description, &range)) return 0;
    return howmany(range.group_size[0] * range.group_size[1] * range.group_size[2], lanes);
}

static WeftEvent create_user_event(TreeNode *parent) {
    pthread_mutex_lock(&parent->tree->lock);
    WeftEvent handle = device_event_create(parent->tree, true);
    pthread_mutex_unlock(&parent->tree->lock);
    return handle;
}

// The functions below do nothing with a handle that is not an event.
static DeviceEvent *lock_event(TreeNode *parent, WeftEvent handle) {
    pthread_mutex_lock(&parent->tree->lock);
    return device_event_find(parent->tree, handle);
}

static void unlock(TreeNode *parent) { pthread_mutex_unlock(&parent->tree->lock); }

static uint32_t is_valid_event(TreeNode *parent, WeftEvent handle) {
    bool is_valid = lock_event(parent, handle);
    unlock(parent);
    return is_valid;
}

static void retain_event(TreeNode *parent, WeftEvent handle) {
    DeviceEvent *event = lock_event(parent, handle);
    if (event) event->references++;
    unlock(parent);
}

static void release_event(TreeNode *parent, WeftEvent handle) {
    DeviceEvent *event = lock_event(parent, handle);
    if (event) device_event_release(parent->tree, event);
    unlock(parent);
}

static void set_user_event_status(TreeNode *parent, WeftEvent handle, int status) {
    DeviceEvent *event = lock_event(parent, handle);
    if (event && event->is_user_event && event->status > CL_COMPLETE && status <= CL_COMPLETE)
        device_event_end(parent->tree, event, status);
    unlock(parent);
}

static void capture_times(TreeNode *parent, WeftEvent handle, void *times) {
    DeviceEvent *event = lock_event(parent, handle);
    if (event) device_event_capture(event, times);
    unlock(parent);
}

const WeftEnqueueServices enqueue_services = {
    enqueue,      query_block,   create_user_event,     is_valid_event,
    retain_event, release_event, set_user_event_status, capture_times,
};
