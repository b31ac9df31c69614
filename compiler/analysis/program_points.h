// Numbers the program points of a function at which a work-item can stop. From two such numbers the driver can tell
// which of two stopped work-items may still catch up with the other. contracts/yield_abi.h describes the numbering.
#pragma once

#include "compiler/base/arena.h"
#include "compiler/ir/ir.h"
#include "contracts/yield_abi.h"

// How many points the instruction takes. A call may take many.
typedef uint32_t PointCounter(void *context, Value instruction);

// What to add to a point for the one right after it.
#define NEXT_PROGRAM_POINT ((WeftProgramPoint)1 << WEFT_POINT_HALF_BITS | 1)

typedef struct ProgramPoints {
    Map by_instruction;
    uint32_t count;
} ProgramPoints;

ProgramPoints find_program_points(Arena *arena, Value function, PointCounter *count, void *context);

// The first of the instruction's points, or null if it takes none.
static inline const WeftProgramPoint *program_point_of(const ProgramPoints *points, Value instruction) {
    return map_get(&points->by_instruction, instruction);
}
