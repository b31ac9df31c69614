// The failed commands of a queue that the application has not been told about. A command may have no event, so the
// queue remembers each failure until a call that waits for the command has returned an error.
#pragma once

#include "runtime/schedule/event.h"

// For the graph. The second is called with the queue locked, before the command has its final status.
void failures_note_enqueue(Command *command);
void failures_note_end(Command *command, cl_int status);

// Each of these follows a wait. It returns the error of the failures that the wait covered, and counts them as
// reported. A failed command's own status is left to the caller.
cl_int failures_take_after_finish(cl_command_queue queue, uint64_t last_sequence);
cl_int failures_take_after_blocking(Command *command);
cl_int failures_take_after_event_wait(cl_event event);
