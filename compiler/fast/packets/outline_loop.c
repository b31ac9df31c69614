// Copies a loop into a function that the vectoriser calls for one lane after another. The function takes the values
// that the loop uses from outside. It returns which exit it took, and the values for that exit's phis.
#include "compiler/fast/packets/outline_loop.h"

#include "compiler/bridge/transforms.h"
#include "compiler/ir/address.h"
#include "compiler/ir/build.h"
#include "compiler/job/llvm_passes.h"
#include "compiler/job/primitives.h"

#include <llvm-c/DebugInfo.h>

typedef struct Outliner {
    Job *job;
    const Flow *flow;
    const Block *loop;
    Outline outline;
    List inputs;  // the values that the loop takes from outside
    List targets; // the blocks at which the function goes on: the header, and then the exits
    List phis;    // of those blocks. The copy returns the number of a target, and then a value for each of these.
    Map copies;
} Outliner;

bool can_run_alone(Value instruction) {
    if (LLVMIsAStoreInst(instruction)) return space_of(pointer_of(instruction)) != SPACE_PRIVATE;
    return !LLVMIsACallInst(instruction) || intrinsic_of(instruction) || is_lock_step(instruction);
}

static bool note_inputs(Outliner *outliner, Value user) {
    for (unsigned i = 0; i < count_operands(user); i++) {
        Value value = operand(user, i);
        if (!LLVMIsAArgument(value) && (!LLVMIsAInstruction(value) || defines(outliner->flow, outliner->loop, value)))
            continue;
        if (list_has(&outliner->outline.prologue, value)) continue;
        if (is_aggregate(LLVMTypeOf(value))) return false;
        if (!list_has(&outliner->inputs, value)) list_add(&outliner->job->arena, &outliner->inputs, value);
    }
    return true;
}

// False if an aggregate passes in or out, which a call for each lane cannot carry.
static bool find_interface(Outliner *outliner) {
    Arena *arena = &outliner->job->arena;
    list_add(arena, &outliner->targets, outliner->loop->label);
    FOR_EACH (Value, instruction, outliner->outline.prologue)
        if (!note_inputs(outliner, instruction)) return false;
    FOR_EACH_ENCLOSED (block, outliner->flow, outliner->loop) {
        FOR_EACH_IN_BLOCK (instruction, block->label)
            if (!note_inputs(outliner, instruction)) return false;
        FOR_EACH (Block *, next, block->successors)
            if (!encloses(outliner->loop, next) && !list_has(&outliner->targets, next->label))
                list_add(arena, &outliner->targets, next->label);
    }
    FOR_EACH (Label, target, outliner->targets)
        FOR_EACH_PHI (phi, target) {
            if (is_aggregate(LLVMTypeOf(phi)) || !note_inputs(outliner, phi)) return false;
            list_add(arena, &outliner->phis, phi);
        }
    return outliner->targets.count > 1;
}

static void *copy_of(const Outliner *outliner, void *original) {
    void *copy = map_get(&outliner->copies, original);
    return copy ? copy : original;
}

Value add_lane_function(Job *job, const char *name, Type type) {
    Value function = LLVMAddFunction(job->module, name, type);
    LLVMSetLinkage(function, LLVMInternalLinkage);
    add_attribute(function, "nounwind", 0);
    set_annotation(function, ANNOTATION_LANE_BY_LANE, 1);
    target_adopt_function(job->target, function);
    return function;
}

static Value declare_copy(Outliner *outliner) {
    Job *job = outliner->job;
    Type *parameters = ALLOCATE(&job->arena, Type, outliner->inputs.count);
    Type *fields = ALLOCATE(&job->arena, Type, 1 + outliner->phis.count);
    FOR_EACH (Value, input, outliner->inputs) parameters[input_index] = LLVMTypeOf(input);
    fields[0] = integer_type(job->builder, 32);
    FOR_EACH (Value, phi, outliner->phis) fields[1 + phi_index] = LLVMTypeOf(phi);
    Type result = LLVMStructTypeInContext(job->context, fields, 1 + outliner->phis.count, false);
    Type type = LLVMFunctionType(result, parameters, outliner->inputs.count, false);
    Value function = add_lane_function(job, outliner->outline.name, type);
    FOR_EACH (Value, input, outliner->inputs)
        map_set(&job->arena, &outliner->copies, input, LLVMGetParam(function, input_index));
    return function;
}

static void copy_instruction(Outliner *outliner, Value instruction) {
    Builder b = outliner->job->builder;
    bool is_phi = LLVMIsAPHINode(instruction);
    Value copy = is_phi ? LLVMBuildPhi(b, LLVMTypeOf(instruction), "") : LLVMInstructionClone(instruction);
    for (int i = 0; i < LLVMGetNumOperands(copy); i++)
        LLVMSetOperand(copy, i, copy_of(outliner, operand(instruction, i)));
    if (!is_phi) LLVMInsertIntoBuilder(b, copy);
    LLVMInstructionSetDebugLoc(copy, NULL);
    set_metadata(copy, "llvm.loop", NULL);
    map_set(&outliner->job->arena, &outliner->copies, instruction, copy);
}

static void build_return(Outliner *outliner, unsigned target) {
    Builder b = outliner->job->builder;
    Value result = LLVMConstNull(LLVMGetReturnType(LLVMGlobalGetValueType(current_function(b))));
    result = LLVMBuildInsertValue(b, result, constant32(b, target), 0, "");
    FOR_EACH (Value, phi, outliner->phis)
        if (LLVMGetInstructionParent(phi) == outliner->targets.items[target])
            result = LLVMBuildInsertValue(b, result, copy_of(outliner, phi), 1 + phi_index, "");
    LLVMBuildRet(b, result);
}

// The header's phis get a block of their own, which also counts the iterations.
static void copy_block(Outliner *outliner, const Block *block, Value counter) {
    Builder b = outliner->job->builder;
    LLVMPositionBuilderAtEnd(b, copy_of(outliner, block->label));
    FOR_EACH_PHI (phi, block->label) copy_instruction(outliner, phi);
    if (block == outliner->loop && outliner->outline.most_iterations) {
        Value iterations = LLVMBuildLoad2(b, integer_type(b, 32), counter, "");
        LLVMBuildStore(b, LLVMBuildAdd(b, iterations, constant32(b, 1), ""), counter);
        Label body = add_label(b, ""), give_up = add_label(b, "");
        build_likely_branch(
            b, LLVMBuildICmp(b, LLVMIntULT, iterations, constant32(b, outliner->outline.most_iterations), ""), body,
            give_up);
        LLVMPositionBuilderAtEnd(b, give_up);
        build_return(outliner, 0);
        LLVMPositionBuilderAtEnd(b, body);
    }
    FOR_EACH_IN_BLOCK (instruction, block->label)
        if (!LLVMIsAPHINode(instruction) && !is_lock_step(instruction)) copy_instruction(outliner, instruction);
}

static void connect_phis(Outliner *outliner, Label label, Label entry) {
    FOR_EACH_PHI (phi, label)
        for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
            Value jump = map_get(&outliner->copies, LLVMGetBasicBlockTerminator(LLVMGetIncomingBlock(phi, i)));
            add_incoming(copy_of(outliner, phi), copy_of(outliner, LLVMGetIncomingValue(phi, i)),
                         jump ? LLVMGetInstructionParent(jump) : entry);
        }
}

static Value make_copy(Outliner *outliner) {
    Job *job = outliner->job;
    Builder b = job->builder;
    Value function = declare_copy(outliner);
    Label entry = LLVMAppendBasicBlockInContext(job->context, function, "");
    LLVMPositionBuilderAtEnd(b, entry);
    LLVMSetCurrentDebugLocation2(b, NULL);
    List labels = {0};
    FOR_EACH_ENCLOSED (block, outliner->flow, outliner->loop) list_add(&job->arena, &labels, block->label);
    for (unsigned target = 1; target < outliner->targets.count; target++)
        list_add(&job->arena, &labels, outliner->targets.items[target]);
    FOR_EACH (Label, label, labels) map_set(&job->arena, &outliner->copies, label, add_label(b, ""));
    Value counter = build_variable(b, integer_type(b, 32));
    LLVMBuildStore(b, constant32(b, 0), counter);
    FOR_EACH (Value, instruction, outliner->outline.prologue) copy_instruction(outliner, instruction);
    LLVMBuildBr(b, copy_of(outliner, outliner->loop->label));
    FOR_EACH_ENCLOSED (block, outliner->flow, outliner->loop) copy_block(outliner, block, counter);
    for (unsigned target = 1; target < outliner->targets.count; target++) {
        LLVMPositionBuilderAtEnd(b, copy_of(outliner, outliner->targets.items[target]));
        FOR_EACH_PHI (phi, outliner->targets.items[target]) copy_instruction(outliner, phi);
        build_return(outliner, target);
    }
    FOR_EACH (Label, label, labels) connect_phis(outliner, label, entry);
    run_llvm_passes(job, function, "mem2reg");
    return function;
}

static void call_before_loop(Outliner *outliner, Value function) {
    Builder b = outliner->job->builder;
    Label preheader = outliner->loop->parent->label;
    Value jump = LLVMGetBasicBlockTerminator(preheader);
    position_before(b, jump);
    Value result = build_call(b, function, (Value *)outliner->inputs.items);
    FOR_EACH (Value, phi, outliner->phis) {
        Value value = LLVMBuildExtractValue(b, result, 1 + phi_index, "");
        if (LLVMGetInstructionParent(phi) == outliner->loop->label)
            LLVMSetOperand(phi, LLVMGetIncomingBlock(phi, 0) != preheader, value);
        else
            add_incoming(phi, value, preheader);
    }
    for (unsigned i = outliner->outline.prologue.count; i--;)
        LLVMInstructionEraseFromParent(outliner->outline.prologue.items[i]);
    Value choice = LLVMBuildSwitch(b, LLVMBuildExtractValue(b, result, 0, ""), outliner->targets.items[1],
                                   outliner->targets.count);
    FOR_EACH (Label, target, outliner->targets)
        if (target_index > 1 || (!target_index && outliner->outline.most_iterations))
            LLVMAddCase(choice, constant32(b, target_index), target);
    // A loop that is replaced must stay well formed until it is deleted as unreachable.
    if (outliner->outline.most_iterations) {
        LLVMInstructionEraseFromParent(jump);
        return;
    }
    bridge_split_block(jump);
    LLVMInstructionEraseFromParent(LLVMGetLastInstruction(preheader));
}

bool outline_loop(Job *job, const Flow *flow, const Block *loop, Outline outline) {
    Outliner outliner = {.job = job, .flow = flow, .loop = loop, .outline = outline};
    if (!find_interface(&outliner)) return false;
    call_before_loop(&outliner, make_copy(&outliner));
    return true;
}
