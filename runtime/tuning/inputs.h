// Reads a launch's inputs, which are its global sizes and integer arguments, and watches which of them stay the same
// from one launch to the next. Those are the ones that a candidate can take as constants.
#pragma once

#include "contracts/compiler_protocol.h"

// A launch of a kernel, as far as its inputs go.
typedef struct Inputs {
    const KernelDescription *kernel;
    const WeftLaunch *grid;
} Inputs;

// Gives the values that this set of inputs has in the launch.
WeftConstants inputs_read(Inputs inputs, uint64_t set);
// Whether the launch has all of these values.
bool inputs_match(Inputs inputs, const WeftConstants *constants);
// Takes out of the constants those that have another value in the launch.
void inputs_drop_changed(Inputs inputs, WeftConstants *constants);

// Writes the constants as "n = 1024, step = 1", cut short if they do not fit.
void inputs_describe(const KernelDescription *kernel, const WeftConstants *constants, char *text, size_t size);
