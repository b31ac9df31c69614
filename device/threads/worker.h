// What a thread needs to run commands: a large stack, the default floating-point mode and scratch memory.
#pragma once

#include "device/threads/stacks.h"

#include <stdbool.h>
#include <stddef.h>

typedef struct Worker {
    void *scratch;
    size_t scratch_size;
    size_t scratch_mapped; // so much of it has its pages
    unsigned char *stack;  // lent to one of the host's threads; ours have their own
    bool on_large_stack;
    bool is_pool_thread; // of a pool, not of the host
    Stacks fibre_stacks;
} Worker;

Worker *current_worker(void);

// The first and the last call of a pool's thread.
void worker_begin_own_thread(void);
void worker_end_own_thread(void);

// Calls function(data) on a stack of LIMIT_STACK_SIZE and in the default floating-point mode, whatever thread this is.
// False without memory for the stack.
bool worker_call(void (*function)(void *), void *data);

// At least `size` page-aligned bytes that belong to this thread until it asks again, or NULL without memory.
void *worker_scratch(Worker *worker, size_t size);
// Gives back scratch memory and fibres' stacks, if there is too much of them to keep for the next command.
void worker_trim(Worker *worker);
