// cl_khr_terminate_context: how a context ends its commands for good.
#pragma once

#include "runtime/schedule/command.h"

// Returns once the context's kernels have stopped.
cl_int stop_running_commands(cl_context context);

// For the graph, in contexts that can be terminated. The first stands in for command_run.
cl_int run_terminable(Command *command);
void track_user_event(cl_event user_event);
void untrack_user_event(cl_event user_event);
// Removes one of the tracked user events and gives the caller its hold. NULL if none is left.
cl_event take_tracked_user_event(cl_context context);

// For a thread that does a part of a command's work. Gives what the thread worked for before, to be put back.
cl_context set_running_context(cl_context context);
