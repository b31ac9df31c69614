// What the files of this folder share: a family's members, its events, and what waits for what.
#pragma once

#include "contracts/enqueue_abi.h"
#include "runtime/program/module.h"

#include <pthread.h>

typedef struct RootKernel {
    const Launch *launch; // with its default queue
    const Variants *variants;
    cl_context context;
    cl_ulong *end_time; // receives the time at which the kernel itself ended, unless it is NULL
} RootKernel;

typedef struct LaunchTree LaunchTree;
typedef struct WeftParent TreeNode;

// Says that a member waits for the event in whose list it is. The member owns it.
typedef struct Wait {
    TreeNode *node;
    struct Wait *next;
} Wait;

typedef struct QueueUsage {
    WeftQueue handle;
    uint64_t bytes; // of the members that have not started
} QueueUsage;

// The founder, a child kernel or a marker. It lives until it and all its descendants have run.
struct WeftParent {
    LaunchTree *tree;
    TreeNode *parent;
    TreeNode *children;        // newest first, until it has run
    TreeNode *next;            // among its parent's children, and later among the ready members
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

// Why something went wrong. It is reported later: a kernel's stack is no place for the application's callback.
typedef struct EnqueueError {
    const char *kernel, *reason;
} EnqueueError;

struct LaunchTree {
    const RootKernel *root;
    Pool *pool;
    QueueUsage *queues; // the default one and the founder's arguments, each once
    unsigned queue_count;

    pthread_mutex_t lock; // for what follows, for the queues' bytes and for the members' links and counts
    TreeNode *ready;      // a stack
    DeviceEvent *events;
    uint32_t event_count, event_capacity, first_free_event;
    EnqueueError first_error; // the first
};

// NULL if the tree's kernels cannot use that queue.
QueueUsage *find_queue(const LaunchTree *tree, WeftQueue handle);
// Counts one of the node's dependencies as met, and makes the node ready if that was the last.
void node_remove_dependency(TreeNode *node);
