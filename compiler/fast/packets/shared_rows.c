// Tests whether running several rows in step is possible and worthwhile. It marks every value that depends on the row's
// id. It is possible if no branch is marked. It is worthwhile if the unmarked loads, which would be made only once, are
// many compared with the marked operations, which would be copied for each row.
#include "compiler/fast/packets/shared_rows.h"

#include "compiler/bridge/transforms.h"
#include "compiler/fast/scalar/item.h"
#include "compiler/ir/expression.h"

enum { LARGEST_FUNCTION = 400 };

static bool uses_ids(const SharedRows *rows, Value expression, unsigned dimension) {
    return expression_uses(expression, LLVMGetParam(rows->function, ITEM_GLOBAL_ID + dimension)) ||
           expression_uses(expression, LLVMGetParam(rows->function, ITEM_LOCAL_ID + dimension));
}

static bool compares_rows(const SharedRows *rows, Value value) {
    return LLVMIsAICmpInst(value) && is_parameter_expression(value) &&
           !uses_ids(rows, value, rows->job->packing.dimension);
}

// False if a branch depends on the row.
static bool find_row_values(SharedRows *rows) {
    Arena *arena = &rows->job->arena;
    unsigned dimension = row_dimension(rows->job);
    List found = {0};
    list_add(arena, &found, LLVMGetParam(rows->function, ITEM_GLOBAL_ID + dimension));
    list_add(arena, &found, LLVMGetParam(rows->function, ITEM_LOCAL_ID + dimension));
    list_add(arena, &found, LLVMGetParam(rows->function, ITEM_FRAME));
    FOR_EACH_INSTRUCTION (instruction, rows->function) {
        if (LLVMIsAAllocaInst(instruction)) return false;
        if (bridge_may_write(instruction) && !LLVMIsAStoreInst(instruction)) list_add(arena, &found, instruction);
    }
    FOR_EACH (Value, value, found) {
        if (LLVMIsATerminatorInst(value)) return false;
        if (map_get(&rows->by_row, value) || list_has(&rows->assumed, value)) continue;
        if (compares_rows(rows, value)) {
            list_add(arena, &rows->assumed, value);
            continue;
        }
        map_set(arena, &rows->by_row, value, value);
        FOR_EACH_USE (use, value) list_add(arena, &found, LLVMGetUser(use));
    }
    return true;
}

static bool shares_enough(const SharedRows *rows) {
    enum { FEWEST_LOADS = 8, OPERATIONS_PER_LOAD = 4 };
    double shared_loads = 0, operations = 0;
    FOR_EACH_BLOCK (block, &rows->analysis->flow)
        FOR_EACH_IN_BLOCK (instruction, block->label) {
            if (is_linear(shape_of(rows->analysis, instruction)) || LLVMIsAPHINode(instruction)) continue;
            if (map_get(&rows->by_row, instruction))
                operations += weight_of(block) * length_of(LLVMTypeOf(instruction));
            else if (LLVMIsALoadInst(instruction))
                shared_loads += weight_of(block) * length_of(LLVMTypeOf(instruction));
        }
    return shared_loads >= FEWEST_LOADS && shared_loads * OPERATIONS_PER_LOAD >= operations;
}

bool find_shared_rows(SharedRows *rows) {
    const Job *job = rows->job;
    if (!job->options.optimise || job->packing.follows_linear_id || is_short(job, row_dimension(job))) return false;
    if (has_annotation(rows->function, ANNOTATION_SUB_GROUPS) ||
        is_used(LLVMGetParam(rows->function, ITEM_COLLECTIVE_SLOT)))
        return false;
    if (count_instructions(rows->function) > LARGEST_FUNCTION || !find_row_values(rows)) return false;
    rows->analysis = analyse_divergence(&rows->job->arena, rows->function, SCOPE_PACKET);
    return shares_enough(rows);
}
