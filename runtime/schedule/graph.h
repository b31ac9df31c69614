// The command graph: what waits for what, and who runs a command once nothing holds it back.
#pragma once

#include "runtime/schedule/command.h"

// Puts a command behind its wait list and whatever its queue demands. The graph holds it until it ends.
void graph_add(Command *command, const Enqueue *request);

// Ends a user event. False if it had ended already.
bool graph_end_user_event(cl_event event, cl_int status);

// Both run on the calling thread what they can of the commands that they wait for. graph_wait returns the final status,
// and graph_finish the sequence number of the last command that it covers.
cl_int graph_wait(cl_event event);
uint64_t graph_finish(cl_command_queue queue);

// clTerminateContextKHR. It returns once the context's kernels have stopped; the other commands end without running.
cl_int graph_terminate(cl_context context);
