// Gives a loop a scalar copy, which each active lane runs by itself before the packet reaches the loop. It serves the
// loops that are slower on vector lanes than one lane after another.
#pragma once

#include "compiler/ir/flow.h"
#include "compiler/job/job.h"

// Whether a lane can run the instruction while the other lanes wait.
bool can_run_alone(Value instruction);

// Adds a function, as yet without a body, that the vectoriser calls for one lane after another.
Value add_lane_function(Job *job, const char *name, Type type);

typedef struct Outline {
    const char *name;
    // The copy gives up after this many iterations, and the loop then goes on from there. With zero, it runs to its end
    // and replaces the loop.
    unsigned most_iterations;
    // Instructions of the preheader, in order, that move into the copy. Only they and the header's phis may use them.
    List prologue;
} Outline;

// False if the loop cannot be copied. The caller must restore normal form.
bool outline_loop(Job *job, const Flow *flow, const Block *loop, Outline outline);
