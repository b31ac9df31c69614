// Gives a loop a scalar copy, which each active lane runs by itself before the packet reaches the loop. It serves the
// loops that are slower on vector lanes than one lane after another.
#pragma once

#include "compiler/ir/flow.h"
#include "compiler/job/job.h"

// Whether a lane can run the instruction while the other lanes wait.
bool can_run_alone(Value instruction);

// The copy gives up after `most_iterations`, and the loop then goes on from there. With zero, it runs to its end and
// replaces the loop. False if the loop cannot be copied. The caller must restore normal form.
bool outline_loop(Job *job, const Flow *flow, const Block *loop, const char *name, unsigned most_iterations);
