// Gives each stopping point of a function two numbers: its position in nested order (ir/flow.h), and its position in
// the mirrored order, which takes the arms of each branch the other way round. For `a; if (c) b; else d; e;` the orders
// are a b d e and a d b e. One point leads to another only if it is earlier in both.
#include "compiler/analysis/program_points.h"

#include "compiler/ir/flow.h"

// Control flow with no nested order has no iterations to agree on either, so the source's order is used.
static List labels_in_order(Arena *arena, Value function, bool is_mirrored) {
    List labels = {0};
    if (is_reducible(arena, function)) {
        Flow flow = (is_mirrored ? find_mirrored_flow : find_flow)(arena, function);
        FOR_EACH_BLOCK (block, &flow) list_add(arena, &labels, block->label);
    } else {
        FOR_EACH_LABEL (label, function) list_add(arena, &labels, label);
    }
    return labels;
}

ProgramPoints find_program_points(Arena *arena, Value function, PointCounter *count, void *context) {
    ProgramPoints points = {0};
    for (int is_mirrored = 0; is_mirrored < 2; is_mirrored++) {
        List labels = labels_in_order(arena, function, is_mirrored);
        points.count = 0;
        FOR_EACH (Label, label, labels)
            FOR_EACH_IN_BLOCK (instruction, label) {
                uint32_t taken = count(context, instruction);
                if (!taken) continue;
                if (!is_mirrored)
                    map_set(arena, &points.by_instruction, instruction, ALLOCATE(arena, WeftProgramPoint, 1));
                WeftProgramPoint *point = map_get(&points.by_instruction, instruction);
                *point = *point << WEFT_POINT_HALF_BITS | points.count;
                points.count += taken;
            }
    }
    return points;
}
