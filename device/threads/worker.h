// A Worker holds what one thread needs to run commands: a large stack, the default floating-point mode and scratch
// memory. The pool's threads have one, and so does a thread of the host program that runs a command itself.
#pragma once

#include "device/threads/stacks.h"

#include <stdbool.h>
#include <stddef.h>

typedef struct Worker {
    void *scratch;
    size_t scratch_size;
    size_t scratch_mapped; // the bytes at its start that have been faulted in
    unsigned char *stack;  // for a thread of the host program; the pool's threads start with a large one
    bool on_large_stack;
    bool is_pool_thread;
    Stacks fibre_stacks;
} Worker;

Worker *current_worker(void);

// The first and the last call of a pool's thread.
void worker_begin_pool_thread(void);
void worker_end_pool_thread(void);

// Calls function(data) on a stack of LIMIT_STACK_SIZE and in the default floating-point mode, whatever thread this is.
// False without memory for the stack.
bool worker_call(void (*function)(void *), void *data);

// At least `size` page-aligned bytes that belong to this thread until it asks again, or NULL without memory.
void *worker_scratch(Worker *worker, size_t size);
// Gives back scratch memory and fibres' stacks, if there is too much of them to keep for the next command.
void worker_trim(Worker *worker);
