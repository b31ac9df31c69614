// What a family's kernels call: the checks of enqueue_kernel and enqueue_marker, the queries, and the event functions.
#include "runtime/device_enqueue/services.h"

#include "runtime/device_enqueue/child_range.h"
#include "runtime/device_enqueue/device_events.h"
#include "runtime/device_enqueue/device_queue.h"
#include "runtime/program/group_limits.h"
#include "support/allocate.h"

#include <string.h>
#include <sys/param.h>

// OpenCL C's results.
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

// What a command takes of its queue, besides its block and its wait list.
enum { COMMAND_BYTES = 64 };

typedef struct Verdict {
    int code;
    const char *reason;
} Verdict;

#define REFUSE_UNLESS(condition, code, reason)                                                                         \
    do {                                                                                                               \
        if (!(condition)) return (Verdict){code, reason};                                                              \
    } while (0)

static const Verdict accepted = {CLK_SUCCESS, NULL};

static Variants *find_block(const Family *family, const char *kernel) {
    return module_find_block(family->founder->variants->module, kernel);
}

static Verdict plan_child(const WeftEnqueue *request, Member *plan) {
    Variants *variants = find_block(plan->family, request->kernel_name);
    REFUSE_UNLESS(variants, CLK_OUT_OF_RESOURCES, "the program has no kernel for the block");
    const KernelDescription *block = variants->description;
    REFUSE_UNLESS(request->block->size >= sizeof(WeftBlock) && request->block->alignment &&
                      powerof2(request->block->alignment),
                  CLK_OUT_OF_RESOURCES, "the block does not begin with its size and alignment");
    plan->range = *request->range;
    const char *fault = complete_range(plan->family, block, &plan->range);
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

// All the checks that need no lock.
static Verdict plan_member(const WeftEnqueue *request, Member *plan) {
    plan->queue = find_queue(plan->family, request->queue);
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

// One allocation holds the member, its waits, its local sizes and its copy of the block.
static Member *make_member(const WeftEnqueue *request, const Member *plan) {
    const WeftBlock block = plan->variants ? *request->block : (WeftBlock){0};
    size_t alignment = MAX(block.alignment, _Alignof(max_align_t));
    size_t sizes_at = sizeof(Member) + request->wait_count * sizeof(Wait);
    size_t block_at = roundup(sizes_at + request->local_count * sizeof(uint64_t), alignment);
    unsigned char *bytes = allocate_aligned(alignment, block_at + block.size);
    if (!bytes) return NULL;
    Member *member = memcpy(bytes, plan, sizeof *plan);
    if (request->local_count)
        member->local_sizes = memcpy(bytes + sizes_at, request->local_sizes, request->local_count * sizeof(uint64_t));
    if (block.size) member->block = memcpy(bytes + block_at, request->block, block.size);
    return member;
}

static Verdict join_family(WeftEnqueue *request, Member *member) {
    Family *family = member->family;
    for (uint32_t i = 0; i < request->wait_count; i++)
        REFUSE_UNLESS(device_event_find(family, request->wait_list[i]), CLK_INVALID_EVENT_WAIT_LIST,
                      "an entry of the wait list is not an event");
    REFUSE_UNLESS(member->queue->bytes + member->queued_bytes <= device_queue_size(member->queue->handle),
                  CLK_DEVICE_QUEUE_FULL, "the queue is full; give it a larger CL_QUEUE_SIZE");
    if (request->wants_event) member->event = request->event = device_event_create(family, false);
    REFUSE_UNLESS(member->event != WEFT_NO_HANDLE, CLK_EVENT_ALLOCATION_FAILURE, "there is no room for another event");

    for (uint32_t i = 0; i < request->wait_count; i++) {
        DeviceEvent *event = device_event_find(family, request->wait_list[i]);
        if (event) device_event_await(event, member, &member->waits[i]); // a racing work-item may change the list
    }
    member->queue->bytes += member->queued_bytes;
    member->next = member->parent->children;
    member->parent->children = member;
    member->parent->unfinished++;
    return accepted;
}

static int enqueue(Member *parent, WeftEnqueue *request) {
    Family *family = parent->family;
    const Variants *caller = parent->variants ? parent->variants : family->founder->variants;
    Member plan = {.family = family, .parent = parent, .obstacles = 1, .unfinished = 1}, *member = NULL;
    Verdict verdict = plan_member(request, &plan);
    if (!verdict.code && !(member = make_member(request, &plan)))
        verdict = (Verdict){CLK_OUT_OF_RESOURCES, "the host is out of memory"};

    pthread_mutex_lock(&family->lock);
    if (member) verdict = join_family(request, member);
    if (verdict.code && !family->refusal.reason)
        family->refusal = (Complaint){caller->description->name, verdict.reason};
    pthread_mutex_unlock(&family->lock);

    if (!verdict.code) return CLK_SUCCESS;
    deallocate(member);
    return caller->description->has_debug_information ? verdict.code : CLK_ENQUEUE_FAILURE;
}

static uint32_t query_block(Member *parent, const char *kernel, uint32_t query, const WeftRange *given) {
    const Variants *variants = find_block(parent->family, kernel);
    if (!variants) return 0;
    size_t lanes = kernel_sub_group_size(variants->description);
    switch (query) {
    case WEFT_QUERY_GROUP_LIMIT: return kernel_group_limit(variants->description);
    case WEFT_QUERY_GROUP_MULTIPLE: return kernel_group_multiple(variants->description);
    case WEFT_QUERY_SUB_GROUP_SIZE: return lanes;
    default: break;
    }
    WeftRange range = *given;
    if (complete_range(parent->family, variants->description, &range)) return 0;
    return howmany(range.group_size[0] * range.group_size[1] * range.group_size[2], lanes);
}

static WeftEvent create_user_event(Member *parent) {
    pthread_mutex_lock(&parent->family->lock);
    WeftEvent handle = device_event_create(parent->family, true);
    pthread_mutex_unlock(&parent->family->lock);
    return handle;
}

// The functions below do nothing with a handle that is not an event.
static DeviceEvent *lock_event(Member *parent, WeftEvent handle) {
    pthread_mutex_lock(&parent->family->lock);
    return device_event_find(parent->family, handle);
}

static void unlock(Member *parent) { pthread_mutex_unlock(&parent->family->lock); }

static uint32_t is_valid_event(Member *parent, WeftEvent handle) {
    bool is_valid = lock_event(parent, handle);
    unlock(parent);
    return is_valid;
}

static void retain_event(Member *parent, WeftEvent handle) {
    DeviceEvent *event = lock_event(parent, handle);
    if (event) event->references++;
    unlock(parent);
}

static void release_event(Member *parent, WeftEvent handle) {
    DeviceEvent *event = lock_event(parent, handle);
    if (event) device_event_release(parent->family, event);
    unlock(parent);
}

static void set_user_event_status(Member *parent, WeftEvent handle, int status) {
    DeviceEvent *event = lock_event(parent, handle);
    if (event && event->is_user_event && event->status > CL_COMPLETE && status <= CL_COMPLETE)
        device_event_end(parent->family, event, status);
    unlock(parent);
}

static void capture_times(Member *parent, WeftEvent handle, void *times) {
    DeviceEvent *event = lock_event(parent, handle);
    if (event) device_event_capture(event, times);
    unlock(parent);
}

const WeftEnqueueServices enqueue_services = {
    enqueue,      query_block,   create_user_event,     is_valid_event,
    retain_event, release_event, set_user_event_status, capture_times,
};
