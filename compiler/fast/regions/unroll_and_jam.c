// Unrolls the loop over a tile's rows and jams the copies together, where the rows load the same vectors, as they do in
// a matrix product or a convolution. The region gets a second function that runs up to four rows in step. What depends
// on the row is copied, and the rest is done once:
//
//     for (k = 0; k < n; k++)                 for (k = 0; k < n; k++) {
//         s += a[y * n + k] * b[k * n + x];       v = b[k * n + x];
//                                                 s0 += a[y * n + k] * v;  s1 += a[(y + 1) * n + k] * v;
//                                             }
//
// No branch may depend on the row, except through comparisons of ids, such as a bounds check. The new function first
// tests that its rows agree on those. If they do not, it returns at once, and the rows are run one by one. Requires
// regions in normal form, and keeps that form.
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

typedef struct Jammer {
    Job *job;
    SharedRows shared;
    unsigned rows;
    Map copies[MOST_ROWS];
} Jammer;

static void declare(Jammer *jammer, Value jammed) {
    Job *job = jammer->job;
    Builder b = job->builder;
    unsigned dimension = row_dimension(job);
    uint64_t row_packets = round_up(known_length(job, job->packing.dimension), job->packing.width) / job->packing.width;
    copy_attributes(jammer->shared.function, jammed);
    for (unsigned i = 0; i < LLVMCountParams(jammed); i++) {
        Value original = LLVMGetParam(jammer->shared.function, i), parameter = LLVMGetParam(jammed, i);
        copy_attributes(original, parameter);
        for (unsigned row = 0; row < jammer->rows; row++) {
            Value value = parameter;
            if (row && (i == ITEM_GLOBAL_ID + dimension || i == ITEM_LOCAL_ID + dimension))
                value = LLVMBuildAdd(b, parameter, constant64(b, row), "");
            if (i == ITEM_FRAME) value = build_field(b, parameter, (int64_t)(row * row_packets * frame_size(job)));
            map_set(&job->arena, &jammer->copies[row], original, value);
        }
    }
}

static void return_unless_rows_agree(Jammer *jammer, Label body) {
    Builder b = jammer->job->builder;
    Value differ = constant_of(integer_type(b, 1), false);
    FOR_EACH (Value, comparison, jammer->shared.assumed) {
        Value results[MOST_ROWS];
        for (unsigned row = 0; row < jammer->rows; row++) {
            results[row] = LLVMBuildFreeze(b, rebuild_expression(b, comparison, &jammer->copies[row]), "");
            differ = LLVMBuildOr(b, differ, LLVMBuildXor(b, results[row], results[0], ""), "");
        }
    }
    Label disagreement = add_label(b, "refusal");
    LLVMBuildCondBr(b, differ, disagreement, body);
    LLVMPositionBuilderAtEnd(b, disagreement);
    LLVMBuildStore(b, constant32(b, true), state_field(b, offsetof(GroupState, rows_disagree)));
    LLVMBuildRetVoid(b);
}

static Value in_row(const Jammer *jammer, Value value, unsigned row) {
    Value copy = map_get(&jammer->copies[map_get(&jammer->shared.by_row, value) ? row : 0], value);
    return copy ? copy : value;
}

static unsigned copies_of(const Jammer *jammer, Value instruction) {
    return map_get(&jammer->shared.by_row, instruction) ? jammer->rows : 1;
}

static void copy_instruction(Jammer *jammer, Value instruction, unsigned row) {
    Builder b = jammer->job->builder;
    LLVMSetCurrentDebugLocation2(b, LLVMInstructionGetDebugLoc(instruction));
    Value copy =
        LLVMIsAPHINode(instruction) ? LLVMBuildPhi(b, LLVMTypeOf(instruction), "") : LLVMInstructionClone(instruction);
    for (int i = 0; i < LLVMGetNumOperands(copy); i++)
        LLVMSetOperand(copy, i, in_row(jammer, operand(instruction, i), row));
    if (!LLVMIsAPHINode(copy)) LLVMInsertIntoBuilder(b, copy);
    map_set(&jammer->job->arena, &jammer->copies[row], instruction, copy);
}

static Label label_of(const Jammer *jammer, Label original) { return map_get(&jammer->copies[0], original); }

static Value jam(Jammer *jammer) {
    Job *job = jammer->job;
    Builder b = job->builder;
    const Flow *flow = &jammer->shared.analysis->flow;
    Value jammed = LLVMAddFunction(job->module, "rows", LLVMGlobalGetValueType(jammer->shared.function));
    LLVMPositionBuilderAtEnd(b, LLVMAppendBasicBlockInContext(job->context, jammed, "entry"));
    LLVMSetCurrentDebugLocation2(b, NULL);
    declare(jammer, jammed);
    FOR_EACH_BLOCK (block, flow) map_set(&job->arena, &jammer->copies[0], block->label, add_label(b, ""));
    return_unless_rows_agree(jammer, label_of(jammer, flow->blocks[0]->label));
    FOR_EACH_BLOCK (block, flow) {
        LLVMPositionBuilderAtEnd(b, label_of(jammer, block->label));
        FOR_EACH_IN_BLOCK (instruction, block->label)
            for (unsigned row = 0; row < copies_of(jammer, instruction); row++)
                copy_instruction(jammer, instruction, row);
    }
    FOR_EACH_BLOCK (block, flow)
        FOR_EACH_PHI (phi, block->label)
            for (unsigned row = 0; row < copies_of(jammer, phi); row++)
                FOR_EACH (Block *, from, block->predecessors)
                    add_incoming(in_row(jammer, phi, row), in_row(jammer, incoming_value(phi, from->label), row),
                                 label_of(jammer, from->label));
    run_llvm_passes(job, jammed, "early-cse");
    normalise_function(job, jammed);
    return jammed;
}

void unroll_and_jam(Job *job) {
    // Rows need frames of their own, at a known distance.
    bool has_row_frames = keeps_frames(job) && known_length(job, job->packing.dimension);
    FOR_EACH (Region *, region, job->regions) {
        Jammer jammer = {.job = job, .shared = {.job = job, .function = region->function}, .rows = MOST_ROWS};
        if (job->packing.width == 1 || (is_used(LLVMGetParam(region->function, ITEM_FRAME)) && !has_row_frames) ||
            !find_shared_rows(&jammer.shared))
            continue;
        unsigned lanes = MAX(job->packing.width, job->target->vector_bits / 32); // a short packet takes whole registers
        while (jammer.rows > 1 && jammer.rows * lanes > items_in_registers(jammer.shared.analysis, job->target))
            jammer.rows /= 2;
        if (jammer.rows == 1) continue;
        region->jammed = jam(&jammer);
        region->jammed_rows = jammer.rows;
    }
}
