// The one way to enqueue a command.
#pragma once

#include "runtime/schedule/event.h"

// What every clEnqueue* call is given. The caller has checked `queue`; the rest is checked here.
typedef struct Enqueue {
    cl_command_queue queue;
    cl_command_type type;
    bool blocking;
    cl_uint wait_count;
    const cl_event *wait_list;
    cl_event *event;
} Enqueue;

typedef struct CommandClass {
    // Does the work, on a pool's thread or on a thread that waits for it; either way on a large stack of ours and in
    // the default floating-point mode. An error becomes the event's status. NULL if there is nothing to do.
    // It leaves the payload as it is: other threads may read that, and a command buffer may run it on several at once.
    cl_int (*run)(void *payload, Pool *pool);
    // `run` calls the application's code, which must not find itself on a borrowed application thread.
    bool calls_host_program;
} CommandClass;

static inline void *command_payload(Command *command) { return command->payload; }

// Keeps an object (or NULL) alive until the command ends.
static inline void command_hold(Command *command, void *object) {
    if (object) command->holds[command->hold_count++] = object_hold(object);
}

// For the graph: does a command's work on this thread.
cl_int command_run(Command *command);
// The same from within another command's `run`, which has the stack and the floating-point mode already.
cl_int command_run_nested(Command *command, Pool *pool);
void command_drop_holds(Command *command);
// Frees a command that was never queued.
void command_discard(Command *command);
