// Tracks what clTerminateContextKHR must stop: the running commands of a context, and the user events that its other
// commands wait for. Only contexts made with CL_CONTEXT_TERMINATE_KHR pay for this.
#pragma once

#include "runtime/schedule/command.h"

// Marks the context as terminated, and returns once its running commands have stopped.
cl_int stop_running_commands(cl_context context);

// Takes the place of command_run in a context that can be terminated.
cl_int run_terminable(Command *command);
// A user event is tracked from when a command first waits for it until it ends.
void track_user_event(cl_event user_event);
void untrack_user_event(cl_event user_event);
// Removes one of the tracked user events and gives the caller its hold. NULL if none is left.
cl_event take_tracked_user_event(cl_context context);

// Says that this thread is doing a part of a command of `context`. Returns the previous context, to be put back
// afterwards.
cl_context set_running_context(cl_context context);
