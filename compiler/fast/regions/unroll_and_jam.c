// Where the rows of a tile load the same vectors, as in a matrix product or a convolution, a region gets a second
// function that runs several rows in step: what depends on the row is copied, and the rest is done once.
//
// No branch may depend on the row, except through comparisons of ids, such as a bounds check. The function tests at
// its start that its rows agree on those, and otherwise refuses, so that they are run one by one.
#include "compiler/analysis/cost.h"
#include "compiler/bridge/transforms.h"
#include "compiler/fast/packets/frame.h"
#include "compiler/fast/packets/shared_rows.h"
#include "compiler/fast/regions/passes.h"
#include "compiler/fast/regions/region.h"
#include "compiler/ir/address.h"
#include "compiler/ir/expression.h"
#include "compiler/job/llvm_passes.h"

#include <llvm-c/DebugInfo.h>

enum { MOST_ROWS = 4 };

typedef struct Joiner {
    Job *job;
    SharedRows shared;
    unsigned rows;
    Map copies[MOST_ROWS];
} Joiner;

static void declare(Joiner *joiner, Value joined) {
    Job *job = joiner->job;
    Builder b = job->builder;
    unsigned dimension = row_dimension(job);
    uint64_t row_packets = round_up(known_length(job, job->packing.dimension), job->packing.width) / job->packing.width;
    copy_attributes(joiner->shared.function, joined);
    for (unsigned i = 0; i < LLVMCountParams(joined); i++) {
        Value original = LLVMGetParam(joiner->shared.function, i), parameter = LLVMGetParam(joined, i);
        copy_attributes(original, parameter);
        for (unsigned row = 0; row < joiner->rows; row++) {
            Value value = parameter;
            if (row && (i == ITEM_GLOBAL_ID + dimension || i == ITEM_LOCAL_ID + dimension))
                value = LLVMBuildAdd(b, parameter, constant64(b, row), "");
            if (i == ITEM_FRAME) value = build_field(b, parameter, (int64_t)(row * row_packets * frame_size(job)));
            map_set(&job->arena, &joiner->copies[row], original, value);
        }
    }
}

static void refuse_unless_rows_agree(Joiner *joiner, Label body) {
    Builder b = joiner->job->builder;
    Value differ = constant_of(integer_type(b, 1), false);
    FOR_EACH (Value, comparison, joiner->shared.assumed) {
        Value results[MOST_ROWS];
        for (unsigned row = 0; row < joiner->rows; row++) {
            results[row] = LLVMBuildFreeze(b, rebuild_expression(b, comparison, &joiner->copies[row]), "");
            differ = LLVMBuildOr(b, differ, LLVMBuildXor(b, results[row], results[0], ""), "");
        }
    }
    Label refusal = add_label(b, "refusal");
    LLVMBuildCondBr(b, differ, refusal, body);
    LLVMPositionBuilderAtEnd(b, refusal);
    LLVMBuildStore(b, constant32(b, true), state_field(b, offsetof(GroupState, is_refused)));
    LLVMBuildRetVoid(b);
}

static Value in_row(const Joiner *joiner, Value value, unsigned row) {
    Value copy = map_get(&joiner->copies[map_get(&joiner->shared.by_row, value) ? row : 0], value);
    return copy ? copy : value;
}

static unsigned copies_of(const Joiner *joiner, Value instruction) {
    return map_get(&joiner->shared.by_row, instruction) ? joiner->rows : 1;
}

static void copy_instruction(Joiner *joiner, Value instruction, unsigned row) {
    Builder b = joiner->job->builder;
    LLVMSetCurrentDebugLocation2(b, LLVMInstructionGetDebugLoc(instruction));
    Value copy =
        LLVMIsAPHINode(instruction) ? LLVMBuildPhi(b, LLVMTypeOf(instruction), "") : LLVMInstructionClone(instruction);
    for (int i = 0; i < LLVMGetNumOperands(copy); i++)
        LLVMSetOperand(copy, i, in_row(joiner, operand(instruction, i), row));
    if (!LLVMIsAPHINode(copy)) LLVMInsertIntoBuilder(b, copy);
    map_set(&joiner->job->arena, &joiner->copies[row], instruction, copy);
}

static Label label_of(const Joiner *joiner, Label original) { return map_get(&joiner->copies[0], original); }

static Value join(Joiner *joiner) {
    Job *job = joiner->job;
    Builder b = job->builder;
    const Flow *flow = &joiner->shared.analysis->flow;
    Value joined = LLVMAddFunction(job->module, "rows", LLVMGlobalGetValueType(joiner->shared.function));
    LLVMPositionBuilderAtEnd(b, LLVMAppendBasicBlockInContext(job->context, joined, "entry"));
    LLVMSetCurrentDebugLocation2(b, NULL);
    declare(joiner, joined);
    FOR_EACH_BLOCK (block, flow) map_set(&job->arena, &joiner->copies[0], block->label, add_label(b, ""));
    refuse_unless_rows_agree(joiner, label_of(joiner, flow->blocks[0]->label));
    FOR_EACH_BLOCK (block, flow) {
        LLVMPositionBuilderAtEnd(b, label_of(joiner, block->label));
        FOR_EACH_IN_BLOCK (instruction, block->label)
            for (unsigned row = 0; row < copies_of(joiner, instruction); row++)
                copy_instruction(joiner, instruction, row);
    }
    FOR_EACH_BLOCK (block, flow)
        FOR_EACH_PHI (phi, block->label)
            for (unsigned row = 0; row < copies_of(joiner, phi); row++)
                FOR_EACH (Block *, from, block->predecessors)
                    add_incoming(in_row(joiner, phi, row), in_row(joiner, incoming_value(phi, from->label), row),
                                 label_of(joiner, from->label));
    run_llvm_passes(job, joined, "early-cse");
    normalise_function(job, joined);
    return joined;
}

void unroll_and_jam(Job *job) {
    // Rows need frames of their own, at a known distance.
    bool has_row_frames = keeps_frames(job) && known_length(job, job->packing.dimension);
    FOR_EACH (Region *, region, job->regions) {
        Joiner joiner = {.job = job, .shared = {.job = job, .function = region->function}, .rows = MOST_ROWS};
        if (job->packing.width == 1 || (is_used(LLVMGetParam(region->function, ITEM_FRAME)) && !has_row_frames) ||
            !find_shared_rows(&joiner.shared))
            continue;
        while (joiner.rows > 1 &&
               joiner.rows * job->packing.width > items_in_registers(joiner.shared.analysis, job->target))
            joiner.rows /= 2;
        if (joiner.rows == 1) continue;
        region->joined = join(&joiner);
        region->joined_rows = joiner.rows;
    }
}
