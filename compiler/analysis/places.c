#include "compiler/analysis/places.h"

#include "compiler/ir/flow.h"

// Control flow with no nested order has no rounds to agree on either, and the source's order is the best there is.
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

Places find_places(Arena *arena, Value function, PlaceCounter *count, void *context) {
    Places places = {0};
    for (int is_mirrored = 0; is_mirrored < 2; is_mirrored++) {
        List labels = labels_in_order(arena, function, is_mirrored);
        places.count = 0;
        FOR_EACH (Label, label, labels)
            FOR_EACH_IN_BLOCK (instruction, label) {
                uint32_t taken = count(context, instruction);
                if (!taken) continue;
                if (!is_mirrored)
                    map_set(arena, &places.by_instruction, instruction, ALLOCATE(arena, WeftProgramPoint, 1));
                WeftProgramPoint *place = map_get(&places.by_instruction, instruction);
                *place = *place << WEFT_POINT_HALF_BITS | places.count;
                places.count += taken;
            }
    }
    return places;
}
