// A device's thread pool. It runs two kinds of work. A task is a command that is ready, and runs on one thread. A range
// is a parallel loop, such as that over a kernel's tiles, which a running task shares with the pool's other threads.
#pragma once

#include "device/machine/cores.h"
#include "device/threads/worker.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct Pool Pool;

// Of the tasks that wait in a pool, those of a higher priority start first.
typedef enum Priority { PRIORITY_HIGH = -1, PRIORITY_NORMAL, PRIORITY_LOW } Priority;

// Embedded in whatever is to be run. The caller sets the first two fields, and the pool owns the rest.
typedef struct Task {
    void (*run)(struct Task *task);
    Priority priority;
    struct Task *previous, *next;
    uint64_t ticket; // its position in the order of submission; 0 unless it is waiting in the pool
} Task;

// The pool of at most `thread_count` threads confined to `cores`, or NULL without memory. Pools are shared and never
// freed.
Pool *pool_for_cores(const CoreSet *cores, unsigned thread_count);
unsigned pool_thread_count(const Pool *pool);

// Queues a task, which starts within a millisecond or so. The delay lets a thread that is about to wait for the task
// withdraw it and run it itself, which is far cheaper than waking another thread. False if no thread can be created:
// the task then waits for pool_flush.
bool pool_submit(Pool *pool, Task *task);
// Removes a task from the queue. False if it is not there, as when it has started.
bool pool_withdraw(Pool *pool, Task *task);
// Starts the submitted tasks without that delay. If no thread can be created, the caller runs them.
void pool_flush(Pool *pool);

// Runs items [first, first + count) on a stack of LIMIT_STACK_SIZE, in the default floating-point mode.
typedef void RangeBody(void *data, Worker *worker, uint64_t first, uint64_t count);

// Runs items [0, count) and returns when all are done. Only a command's `run` may call it; that thread takes part.
// Chunks shrink as the range runs out, but hold at least `grain` items: a range within one grain wakes nobody.
void pool_run_range(Pool *pool, uint64_t count, uint64_t grain, RangeBody *body, void *data);

// Describes a range that can gain threads while it runs, for items that may wait for one another. Its chunks are small
// and are taken in order, so that few items lie unstarted behind one that waits.
typedef struct ElasticRange {
    uint64_t count, chunk;
    unsigned first_threads, max_threads;
} ElasticRange;

// As pool_run_range, but the body may call the functions below, which concern the range that it is running.
void pool_run_elastic_range(Pool *pool, ElasticRange plan, RangeBody *body, void *data);

typedef struct RangeStatus {
    unsigned threads; // that are working on it
    uint64_t taken;
    bool expects_threads; // all its items are meant to run at once, and some have not started
} RangeStatus;

RangeStatus pool_range_status(void);
// Adds threads to the range, as far as it has items left and the pool has cores.
void pool_add_range_threads(unsigned threads);
// Starts a spare thread, beyond the number of cores, to run a queued task or else one more chunk of the range.
void pool_add_spare_thread(void);
