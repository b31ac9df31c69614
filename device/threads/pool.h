// The threads of one device. A pool runs tasks, and a task may spread a range over the pool's cores.
#pragma once

#include "device/machine/cores.h"
#include "device/threads/worker.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct Pool Pool;

// Of the tasks that wait in a pool, those of a higher priority start first.
typedef enum Priority { PRIORITY_HIGH = -1, PRIORITY_NORMAL, PRIORITY_LOW } Priority;

// Embedded in whatever is to be run. The pool owns all fields but the first two.
typedef struct Task {
    void (*run)(struct Task *task);
    Priority priority;
    struct Task *previous, *next;
    uint64_t ticket; // its place in the order of submission; 0 unless it is waiting in the pool
} Task;

// The pool of at most `thread_count` threads confined to `cores`, or NULL without memory. It lasts for good.
Pool *pool_for_cores(const CoreSet *cores, unsigned thread_count);
unsigned pool_thread_count(const Pool *pool);

// The task starts within a millisecond or so. The delay lets a thread that is about to wait for it take it back,
// which is far cheaper than handing it over. False if no thread can be created: it then waits for a flush.
bool pool_submit(Pool *pool, Task *task);
// Takes a task back, unless it is not waiting in the pool.
bool pool_withdraw(Pool *pool, Task *task);
// Starts the submitted tasks without that delay. If no thread can be created, the caller runs them.
void pool_flush(Pool *pool);

// Runs items [first, first + count) on a stack of LIMIT_STACK_SIZE, in the default floating-point mode.
typedef void RangeBody(void *data, Worker *worker, uint64_t first, uint64_t count);

// Runs items [0, count) and returns when all are done. Only a command's `run` may call it; that thread takes part.
// Chunks shrink as the range runs out, but hold at least `grain` items: a range within one grain wakes nobody.
void pool_run_range(Pool *pool, uint64_t count, uint64_t grain, RangeBody *body, void *data);

// How to share out a range whose items may wait for one another. Its chunks are small and are taken in order, so that
// few items lie unstarted behind one that waits.
typedef struct OpenRange {
    uint64_t count, chunk;
    unsigned first_threads, most_threads;
} OpenRange;

// As pool_run_range, but the body may call the functions below, which concern the range that it is running.
void pool_run_open_range(Pool *pool, OpenRange shape, RangeBody *body, void *data);

typedef struct RangeStatus {
    unsigned threads; // that are at work on it
    uint64_t taken;
    bool expects_threads; // all its items are meant to run at once, and some have not started
} RangeStatus;

RangeStatus pool_range_status(void);
// Calls more threads to the range, while it has items left and the pool has cores.
void pool_widen_range(unsigned threads);
// Starts a thread beyond the number of cores, for a task that is waiting in the pool or else for one more chunk.
void pool_add_spare_thread(void);
