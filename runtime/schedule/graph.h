// The command graph, which starts each command once all that it waits for has ended. It also lets threads wait for
// events and queues.
#pragma once

#include "runtime/schedule/command.h"

// Makes a command depend on its wait list and on its queue's order. The graph holds the command until it ends.
void graph_add(Command *command, const Enqueue *request);

// Ends a user event. False if it had ended already.
bool graph_end_user_event(cl_event event, cl_int status);

// While they wait, both run what they can of the awaited commands on the calling thread. graph_wait returns the final
// status, and graph_finish the sequence number of the last command that it covers.
cl_int graph_wait(cl_event event);
uint64_t graph_finish(cl_command_queue queue);

// clTerminateContextKHR. It returns once the context's kernels have stopped; the other commands end without running.
cl_int graph_terminate(cl_context context);
