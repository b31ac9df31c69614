// Proves that a compare-and-swap loop is lock-free: it repeats only when another work-item has changed the word, so it
// never waits for one.
#pragma once

#include "compiler/ir/flow.h"

// False if there is no proof. Requires normal form.
bool is_lock_free(const Flow *flow, const Block *loop);
