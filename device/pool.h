// The threads of one device. A pool runs tasks, and a task may spread a range over the pool's cores.
#pragma once

#include <sched.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct Pool Pool;

// What a thread keeps between commands: a large stack and scratch memory.
typedef struct Worker Worker;

// The pool of at most `thread_count` threads confined to `cores`, or NULL without memory. It lasts for good.
Pool *pool_for_cores(const cpu_set_t *cores, unsigned thread_count);
unsigned pool_thread_count(const Pool *pool);

// Runs items [first, first + count) on a stack of LIMIT_STACK_SIZE, in the default floating-point mode.
typedef void RangeBody(void *data, Worker *worker, uint64_t first, uint64_t count);

// Runs items [0, count) and returns when all are done. Only a command's `run` may call it; that thread takes part.
// Chunks shrink as the range runs out, but hold at least `grain` items: a range within one grain wakes nobody.
void pool_run_range(Pool *pool, uint64_t count, uint64_t grain, RangeBody *body, void *data);

// At least `size` page-aligned bytes that belong to this thread until the body returns, or NULL without memory.
void *worker_scratch(Worker *worker, size_t size);
