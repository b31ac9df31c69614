// Numbers the points of a function at which a work-item can stop, as WeftProgramPoint describes.
#pragma once

#include "compiler/base/arena.h"
#include "compiler/ir/ir.h"
#include "contracts/yield_abi.h"

// How many places the instruction takes. A call may take many.
typedef uint32_t PlaceCounter(void *context, Value instruction);

// What to add to a place for the one right after it.
#define NEXT_PLACE ((WeftProgramPoint)1 << WEFT_POINT_HALF_BITS | 1)

typedef struct Places {
    Map by_instruction;
    uint32_t count;
} Places;

Places find_places(Arena *arena, Value function, PlaceCounter *count, void *context);

// The first of the instruction's places, or null if it takes none.
static inline const WeftProgramPoint *place_of(const Places *places, Value instruction) {
    return map_get(&places->by_instruction, instruction);
}
