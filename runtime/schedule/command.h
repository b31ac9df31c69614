// The one way to enqueue a command.
#pragma once

#include "runtime/schedule/queue.h"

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
    bool calls_application;
} CommandClass;

// A command is its own event.
typedef struct _cl_event Command;

// Checks the wait list and makes a command with a zeroed payload, aligned to 16 bytes, and room for `hold_count` holds.
// Follow it with command_submit or command_discard; `request` must live until then.
cl_int command_create(const Enqueue *request, const CommandClass *class, size_t payload_size, size_t hold_count,
                      Command **command);
void *command_payload(Command *command);
// Keeps an object (or NULL) alive until the command ends.
void command_hold(Command *command, void *object);
// Queues the command, hands out its event, and waits if the call is blocking. It consumes the command, even on failure.
cl_int command_submit(Command *command);
void command_discard(Command *command);

// All of the above, for a payload that is copied in and up to two holds.
cl_int enqueue_command(const Enqueue *request, const CommandClass *class, const void *payload, size_t payload_size,
                       void *first_hold, void *second_hold);

// For a command that does nothing but take its place in the order.
extern const CommandClass empty_command;
cl_int enqueue_nothing(const Enqueue *request);
