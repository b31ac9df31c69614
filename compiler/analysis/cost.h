// Estimates that guide the choice of lanes. They can make code slow, but never wrong.
#pragma once

#include "compiler/analysis/divergence.h"
#include "compiler/target/target.h"

// What the accesses to shared memory cost, in contiguous ones.
double memory_cost(const Divergence *analysis);

// How many work-items' values of the hottest code the vector registers hold.
unsigned items_in_registers(const Divergence *analysis, const Target *target);

// As many work-items as keep the hottest code's values in registers: more of them hide more latency.
unsigned preferred_width(const Divergence *analysis, const Target *target);
// The widest that is compiled in good time.
unsigned affordable_width(const Divergence *analysis, const Target *target);

// True of a loop that does little but gather, and that lanes leave at very different times.
bool is_better_scalar(const Divergence *analysis);
