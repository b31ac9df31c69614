// Says which functions the fast path can call without inlining them, and what inlining one would cost.
#pragma once

#include "compiler/base/arena.h"
#include "compiler/ir/ir.h"

// Remembers the answers for a module's functions. All zeros but the arena is an empty one.
typedef struct CalleeFacts {
    Arena *arena;
    Map by_function;
} CalleeFacts;

bool can_stay_out_of_line(CalleeFacts *facts, Value function);
// In instructions, with those of all the program's functions that it calls. The count saturates.
uint64_t inlined_size(CalleeFacts *facts, Value function);
