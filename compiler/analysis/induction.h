// Finds a loop's induction variables, and from them how far an address moves in each iteration.
#pragma once

#include "compiler/analysis/divergence.h"

// For a phi of the loop's header that is only ever added to: the addition, or the step of its pointer. Else null.
Value increment_of(const Flow *flow, const Block *loop, Value phi);

// False unless the pointer moves by a constant number of bytes.
bool find_constant_step(const Divergence *analysis, const Block *loop, Value pointer, int64_t *step);
