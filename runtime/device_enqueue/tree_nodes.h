// What the files of this folder share: a family's members, its events, and what waits for what.
#pragma once

#include "contracts/enqueue_abi.h"
#include "device/machine/limits.h"
#include "runtime/device_enqueue/launch_tree.h"

#include <pthread.h>

typedef struct Family Family;
typedef struct WeftParent Member;

// Says that a member waits for the event in whose list it is. The member owns it.
typedef struct Wait {
    Member *member;
    struct Wait *next;
} Wait;

typedef struct QueueUse {
    WeftQueue handle;
    uint64_t bytes; // of the members that have not started
} QueueUse;

// The founder, a child kernel or a marker. It lives until it and all its descendants have run.
struct WeftParent {
    Family *family;
    Member *parent;
    Member *children;    // newest first, until it has run
    Member *next;        // among its parent's children, and later among the ready members
    uint32_t obstacles;  // its parent's launch and the events that it still waits for
    uint32_t unfinished; // its own launch and its children
    cl_int status;       // the first failure among those
    WeftEvent event;     // or zero
    uint64_t start_time, end_time;
    QueueUse *queue;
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
typedef struct Complaint {
    const char *kernel, *reason;
} Complaint;

struct Family {
    const Founder *founder;
    Pool *pool;
    QueueUse *queues; // the default one and the founder's arguments, each once
    unsigned queue_count;

    pthread_mutex_t lock; // for what follows, for the queues' bytes and for the members' links and counts
    Member *ready;        // a stack
    DeviceEvent *events;
    uint32_t event_count, event_capacity, first_free_event;
    Complaint refusal; // the first
};

// services.c
extern const WeftEnqueueServices enqueue_services;

QueueUse *find_queue(const Family *family, WeftQueue handle); // or NULL

// child.c. These need no lock.
// Fills in the unused dimensions and the group size. Gives the reason if the block cannot run over the range.
const char *complete_range(const Family *family, const KernelDescription *block, WeftRange *range);
uint64_t child_local_size(const KernelDescription *block, const uint64_t *local_sizes, uint64_t *offsets);
// Compiles the child's kernel if need be, and runs it.
cl_int run_child(Member *child);
// For any member.
cl_int run_launch(Member *member, const Variants *variants, Launch launch);

// events.c. Hold the lock.
// With one reference, or WEFT_NO_HANDLE.
WeftEvent device_event_create(Family *family, bool is_user_event);
// NULL unless a kernel holds a reference to it. The next creation may move it.
DeviceEvent *device_event_find(Family *family, WeftEvent handle);
void device_event_release(Family *family, DeviceEvent *event);
void device_event_await(DeviceEvent *event, Member *member, Wait *wait);
void device_event_capture(DeviceEvent *event, void *times);
void device_event_end(Family *family, DeviceEvent *event, cl_int status);
// Ends the member's event, if it has one.
void announce_completion(Member *member);
// Fails the members that wait for events which can no longer end.
void abandon_waits(Family *family);
void remove_obstacle(Member *member);
