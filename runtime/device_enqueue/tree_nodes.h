// The data structures of device-side enqueue: a launch tree, its nodes and its events. A launch tree is a kernel that
// the host program enqueued, with all that it and its descendants enqueue on the device. A node is one launch. Kernels
// know it as the parent of what they enqueue, so its structure is WeftParent.
#pragma once

#include "contracts/enqueue_abi.h"
#include "runtime/program/module.h"

#include <pthread.h>

// The launch that the host program enqueued.
typedef struct RootKernel {
    const Launch *launch; // with its default queue
    const Variants *variants;
    cl_context context;
    cl_ulong *end_time; // receives the time at which the kernel itself ended, unless it is NULL
} RootKernel;

typedef struct LaunchTree LaunchTree;
typedef struct WeftParent TreeNode;

// An entry in an event's list of waiting nodes. Its memory is a part of the node.
typedef struct Wait {
    TreeNode *node;
    struct Wait *next;
} Wait;

typedef struct QueueUsage {
    WeftQueue handle;
    uint64_t bytes; // used by the nodes that have not started
} QueueUsage;

// A node: the root kernel, a child kernel or a marker. It lives until it and all its descendants have run.
struct WeftParent {
    LaunchTree *tree;
    TreeNode *parent;
    TreeNode *children;        // newest first, until it has run
    TreeNode *next;            // among its parent's children, and later among the ready nodes
    uint32_t dependency_count; // its parent's launch and the events that it still waits for
    uint32_t unfinished;       // its own launch and its children
    cl_int status;             // the first failure among those
    WeftEvent event;           // or zero
    uint64_t start_time, end_time;
    QueueUsage *queue;
    uint64_t queued_bytes;

    Variants *variants; // NULL if there is nothing to run
    WeftRange range;    // with all three dimensions filled in
    uint64_t *local_sizes;
    WeftBlock *block;
    Wait waits[];
};

typedef struct DeviceEvent {
    uint32_t serial;     // zero while the slot is free
    uint32_t references; // the kernels'
    uint32_t next_free;  // one more than a slot, or zero
    bool is_user_event;
    cl_int status;
    Wait *waits;
    uint64_t times[2]; // as capture_event_profiling_info gives them
    void *capture;     // where they are to go, or NULL
} DeviceEvent;

// Why an enqueue failed. It is reported when the tree ends, since the host program's callback must not run on a
// kernel's stack.
typedef struct EnqueueError {
    const char *kernel, *reason;
} EnqueueError;

struct LaunchTree {
    const RootKernel *root;
    Pool *pool;
    QueueUsage *queues; // the default one and the root's arguments, each once
    unsigned queue_count;

    pthread_mutex_t lock; // guards what follows, the queues' bytes, and the nodes' links and counts
    TreeNode *ready;      // a stack
    DeviceEvent *events;
    uint32_t event_count, event_capacity, first_free_event;
    EnqueueError first_error;
};

// NULL if the tree's kernels cannot use that queue.
QueueUsage *find_queue(const LaunchTree *tree, WeftQueue handle);
// Counts one of the node's dependencies as met, and makes the node ready if that was the last.
void node_remove_dependency(TreeNode *node);
