// Finds the loops in which a work-item may be waiting for another one, or for the host: spin locks, polled flags and
// the like. Such a loop must let other work-items run now and then, or it could spin for ever.
#pragma once

#include "compiler/ir/flow.h"

// A read that is meant to see what others write meanwhile: an atomic or volatile one, or a question to the driver.
bool is_poll(Value instruction);
// An atomic or volatile access to memory that others can reach.
bool is_synchronising(Value instruction);
// False for a poll of local memory.
bool looks_beyond_group(Value poll);

// What the end of a loop depends on.
typedef struct Wait {
    const Block *loop;
    List polls;
    // Its reads of memory, those polls included, and the phis of its header. If they all repeat, so does the loop.
    List inputs;
    bool writes;          // it changes what it polls, so work-items that run it together may keep each other in it
    bool does_other_work; // it carries values between iterations that do not bear on its end
} Wait;

// False if no poll can keep the loop going for ever. Requires normal form.
bool find_wait(Arena *arena, const Flow *flow, const Block *loop, Wait *wait);

// The instruction before which an iteration of the loop began in the source. See mark_iteration_starts.
Value start_of_iteration(const Flow *flow, const Block *loop);
