// cl_khr_terminate_context: how a context ends its commands for good.
#pragma once

#include "runtime/object/object.h"

typedef enum TerminationPhase {
    CONTEXT_ALIVE,
    CONTEXT_STOPPING,   // no work starts, and kernels give up
    CONTEXT_TERMINATED, // no work touches memory any more, so events may say so
} TerminationPhase;

// Stays zero unless the context was made with CL_CONTEXT_TERMINATE_KHR.
typedef struct Termination {
    atomic_int phase;
    atomic_int working;  // how many commands are doing the driver's own work
    unsigned generation; // under the context's lock: the fork_generation that `working` counts for
    cl_event awaited; // under the context's lock: open user events that commands wait for, held and linked by `later`
} Termination;

// Returns once the context's kernels have stopped.
cl_int terminate_context(cl_context context);

// For the graph, in contexts that can be terminated. The first stands in for command_run.
cl_int run_terminable(cl_event command);
void note_awaited(cl_event user_event);
void forget_awaited(cl_event user_event);

// For a thread that does a part of a command's work. Gives what the thread worked for before, to be put back.
cl_context work_for(cl_context context);
