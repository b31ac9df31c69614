// Keeps masks in their natural form on processors without mask registers, such as those with AVX2. There a comparison
// sets each lane to all ones or all zeros. LLVM's back end forgets that at the end of a block, and packs the lanes into
// bytes only to unpack them again. So this pass combines and passes masks as vectors of whole integers, and each user
// tests their signs:
//
//     m = phi <8 x i1> ...;  select m, a, b          m = phi <8 x i32> ...;  select (m < 0), a, b
//
// Requires that no optimiser runs afterwards, as it would undo this.
#include "compiler/fast/groups/passes.h"
#include "compiler/ir/build.h"
#include "compiler/job/llvm_passes.h"

typedef struct Lowering {
    Job *job;
    Map lanes; // by mask
    List phis;
} Lowering;

static bool is_mask(Value value) { return is_vector(LLVMTypeOf(value)) && element_bits(LLVMTypeOf(value)) == 1; }

static bool is_mask_logic(Value value) {
    LLVMOpcode opcode = opcode_of(value);
    return is_mask(value) &&
           (opcode == LLVMAnd || opcode == LLVMOr || opcode == LLVMXor || opcode == LLVMSelect || opcode == LLVMPHI ||
            opcode == LLVMShuffleVector || opcode == LLVMInsertElement || opcode == LLVMFreeze);
}

static Value to_bits(Builder b, Value value, unsigned bits) {
    return LLVMBuildIntCast2(b, value, with_elements(LLVMTypeOf(value), integer_type(b, bits)), true, "");
}

static Value lanes_of(Lowering *lowering, Value mask);

static Value rebuild_logic(Lowering *lowering, Value logic) {
    Builder b = lowering->job->builder;
    LLVMOpcode opcode = opcode_of(logic);
    unsigned count = count_operands(logic), bits = 0;
    Value operands[3];
    for (unsigned i = 0; i < count; i++) {
        operands[i] = operand(logic, i);
        if (!is_mask(operands[i]) || LLVMIsConstant(operands[i])) continue;
        operands[i] = lanes_of(lowering, operands[i]);
        bits = bits && bits != element_bits(LLVMTypeOf(operands[i])) ? 32 : element_bits(LLVMTypeOf(operands[i]));
    }
    position_before(b, logic);
    for (unsigned i = 0; i < count; i++)
        if (is_vector(LLVMTypeOf(operands[i])) || (opcode == LLVMInsertElement && i == 1))
            operands[i] = to_bits(b, operands[i], bits ? bits : 32);
    if (opcode == LLVMFreeze) return operands[0];
    if (opcode == LLVMInsertElement) return LLVMBuildInsertElement(b, operands[0], operands[1], operands[2], "");
    if (opcode == LLVMShuffleVector) {
        int indices[LLVMGetNumMaskElements(logic)];
        for (unsigned i = 0; i < LLVMGetNumMaskElements(logic); i++) indices[i] = LLVMGetMaskValue(logic, i);
        return build_shuffle(b, operands[0], operands[1], indices, LLVMGetNumMaskElements(logic));
    }
    if (opcode != LLVMSelect) return LLVMBuildBinOp(b, opcode, operands[0], operands[1], "");
    if (!is_vector(LLVMTypeOf(operands[0]))) return LLVMBuildSelect(b, operands[0], operands[1], operands[2], "");
    // From here on there is no optimiser for poison to mislead.
    Value chosen = LLVMBuildAnd(b, operands[0], operands[1], "");
    if (LLVMIsNull(operands[2])) return chosen;
    return LLVMBuildOr(b, chosen, LLVMBuildAnd(b, LLVMBuildNot(b, operands[0], ""), operands[2], ""), "");
}

static Value lanes_of(Lowering *lowering, Value mask) {
    Builder b = lowering->job->builder;
    Value lanes = map_get(&lowering->lanes, mask);
    if (lanes) return lanes;
    if (LLVMIsAPHINode(mask)) {
        position_before(b, mask);
        lanes = LLVMBuildPhi(b, with_elements(LLVMTypeOf(mask), integer_type(b, 32)), name_of(mask));
        list_add(&lowering->job->arena, &lowering->phis, mask);
    } else if (is_mask_logic(mask)) {
        lanes = rebuild_logic(lowering, mask);
    } else {
        if (LLVMIsAInstruction(mask)) position_after(b, mask);
        lanes = to_bits(b, mask, LLVMIsACmpInst(mask) ? MAX(8, element_bits(LLVMTypeOf(operand(mask, 0)))) : 32);
    }
    map_set(&lowering->job->arena, &lowering->lanes, mask, lanes);
    return lanes;
}

static void lower_uses(Lowering *lowering, Value user) {
    Builder b = lowering->job->builder;
    for (unsigned i = 0; i < count_operands(user); i++) {
        Value mask = operand(user, i);
        if (!LLVMIsAInstruction(mask) || !is_mask(mask)) continue;
        if (!is_mask_logic(mask) && LLVMGetInstructionParent(mask) == LLVMGetInstructionParent(user)) continue;
        Value lanes = lanes_of(lowering, mask);
        position_before(b, user);
        LLVMSetOperand(user, i, LLVMBuildICmp(b, LLVMIntSLT, lanes, LLVMConstNull(LLVMTypeOf(lanes)), ""));
    }
}

static void lower_function(Job *job, Value function) {
    Lowering lowering = {.job = job};
    List users = {0};
    FOR_EACH_INSTRUCTION (instruction, function)
        if (!is_mask_logic(instruction) && !LLVMIsAPHINode(instruction)) list_add(&job->arena, &users, instruction);
    FOR_EACH (Value, user, users) lower_uses(&lowering, user);
    FOR_EACH (Value, phi, lowering.phis)
        for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
            Label from = LLVMGetIncomingBlock(phi, i);
            unsigned first = 0;
            while (LLVMGetIncomingBlock(phi, first) != from) first++;
            Value copy = lanes_of(&lowering, phi), lanes = lanes_of(&lowering, LLVMGetIncomingValue(phi, i));
            position_before(job->builder, LLVMGetBasicBlockTerminator(from));
            add_incoming(copy, first < i ? LLVMGetIncomingValue(copy, first) : to_bits(job->builder, lanes, 32), from);
        }
    if (lowering.lanes.count) run_llvm_passes(job, function, "adce");
}

void lower_masks(Job *job) {
    if (job->target->has_mask_registers) return;
    FOR_EACH_FUNCTION (function, job->module)
        if (!LLVMIsDeclaration(function)) lower_function(job, function);
}
