// The threads of one device. A pool runs tasks, and a task may spread a range over the pool's cores.
#pragma once

#include "device/cores.h"
#include "device/worker.h"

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
