// Makes sure that no failed command goes unnoticed: clFinish, clWaitForEvents and blocking calls return an error if a
// command that they waited for, directly or through the queue's order, has failed. For example:
//
//     clEnqueueWriteBuffer(queue, ..., 1, &user_event, NULL);   // has no event of its own
//     clSetUserEventStatus(user_event, -1);                     // so it never runs
//     clFinish(queue);                                          // returns an error, once
#pragma once

#include "runtime/schedule/event.h"

// The command graph calls these. The second needs the queue locked, and comes before the command has its final status.
void failures_note_enqueue(Command *command);
void failures_note_end(Command *command, cl_int status);

// Each of these follows a wait. It returns the error of the failures that the wait covered, and counts them as
// reported. A failed command's own status is left to the caller.
cl_int failures_take_after_finish(cl_command_queue queue, uint64_t last_sequence);
cl_int failures_take_after_blocking(Command *command);
cl_int failures_take_after_event_wait(cl_event event);
