// Speeds up compare-and-swap loops, such as an atomic addition of floats. When lanes run one together on the same
// address, each iteration lets one lane through and spoils the attempts of all the others, so the cost grows with the
// square of the width. This pass lets each lane try by itself first, in a scalar copy of the loop. The copy gives up
// after a few attempts, and the vector loop then goes on from there:
//
//     do old = *p;                            if (!retry_alone(p, x))
//     while (swap(p, old, old + x) != old);       do old = *p; while (swap(p, old, old + x) != old);
//
// Any order of the work-items is right, so this only saves time. Requires normal form, and keeps it.
#include "compiler/analysis/waits.h"
#include "compiler/fast/packets/passes.h"
#include "compiler/fast/widen/widen.h"
#include "compiler/ir/address.h"
#include "compiler/ir/build.h"
#include "compiler/ir/flow.h"
#include "compiler/job/llvm_passes.h"
#include "compiler/job/primitives.h"

#include <llvm-c/DebugInfo.h>

enum { LARGEST_LOOP = 400, MOST_ATTEMPTS = 16 };

typedef struct Retry {
    Job *job;
    const Flow *flow;
    const Block *loop;
    List inputs;  // the values that the loop takes from outside
    List targets; // the blocks at which the function goes on: the header, and then the exits
    List phis;    // of those blocks. The copy returns the number of a target, and then a value for each of these.
    Map copies;
} Retry;

static bool can_run_alone(Value instruction) {
    if (LLVMIsAStoreInst(instruction)) return space_of(pointer_of(instruction)) != SPACE_PRIVATE;
    return !LLVMIsACallInst(instruction) || intrinsic_of(instruction) || is_lock_step(instruction);
}

// A loop that always expects or offers the same value is a lock, and would only spin by itself.
static bool is_retry(const Flow *flow, const Block *loop, Value poll) {
    bool is_exchange = LLVMIsAAtomicRMWInst(poll) && LLVMGetAtomicRMWBinOp(poll) == LLVMAtomicRMWBinOpXchg;
    return (is_exchange || LLVMIsAAtomicCmpXchgInst(poll)) && defines(flow, loop, operand(poll, 1));
}

static bool is_retry_loop(Arena *arena, const Flow *flow, const Block *loop) {
    unsigned size = 0;
    FOR_EACH_ENCLOSED (block, flow, loop)
        FOR_EACH_IN_BLOCK (instruction, block->label)
            if (block->loop != loop || ++size > LARGEST_LOOP || !can_run_alone(instruction)) return false;
    Wait wait;
    if (!find_wait(arena, flow, loop, &wait)) return false;
    FOR_EACH (Value, poll, wait.polls)
        if (is_retry(flow, loop, poll)) return true;
    return false;
}

static bool note_inputs(Retry *retry, Value user) {
    for (unsigned i = 0; i < count_operands(user); i++) {
        Value value = operand(user, i);
        if (!LLVMIsAArgument(value) && (!LLVMIsAInstruction(value) || defines(retry->flow, retry->loop, value)))
            continue;
        if (is_aggregate(LLVMTypeOf(value))) return false;
        if (!list_has(&retry->inputs, value)) list_add(&retry->job->arena, &retry->inputs, value);
    }
    return true;
}

// False if an aggregate passes in or out, which a call for each lane cannot carry.
static bool find_interface(Retry *retry) {
    Arena *arena = &retry->job->arena;
    list_add(arena, &retry->targets, retry->loop->label);
    FOR_EACH_ENCLOSED (block, retry->flow, retry->loop) {
        FOR_EACH_IN_BLOCK (instruction, block->label)
            if (!note_inputs(retry, instruction)) return false;
        FOR_EACH (Block *, next, block->successors)
            if (!encloses(retry->loop, next) && !list_has(&retry->targets, next->label))
                list_add(arena, &retry->targets, next->label);
    }
    FOR_EACH (Label, target, retry->targets)
        FOR_EACH_PHI (phi, target) {
            if (is_aggregate(LLVMTypeOf(phi)) || !note_inputs(retry, phi)) return false;
            list_add(arena, &retry->phis, phi);
        }
    return retry->targets.count > 1;
}

static void *copy_of(const Retry *retry, void *original) {
    void *copy = map_get(&retry->copies, original);
    return copy ? copy : original;
}

static Value declare_copy(Retry *retry) {
    Job *job = retry->job;
    Type *parameters = ALLOCATE(&job->arena, Type, retry->inputs.count);
    Type *fields = ALLOCATE(&job->arena, Type, 1 + retry->phis.count);
    FOR_EACH (Value, input, retry->inputs) parameters[input_index] = LLVMTypeOf(input);
    fields[0] = integer_type(job->builder, 32);
    FOR_EACH (Value, phi, retry->phis) fields[1 + phi_index] = LLVMTypeOf(phi);
    Type result = LLVMStructTypeInContext(job->context, fields, 1 + retry->phis.count, false);
    Value function =
        LLVMAddFunction(job->module, "retry_alone", LLVMFunctionType(result, parameters, retry->inputs.count, false));
    LLVMSetLinkage(function, LLVMInternalLinkage);
    add_attribute(function, "nounwind", 0);
    set_annotation(function, ANNOTATION_LANE_BY_LANE, 1);
    target_adopt_function(job->target, function);
    FOR_EACH (Value, input, retry->inputs)
        map_set(&job->arena, &retry->copies, input, LLVMGetParam(function, input_index));
    return function;
}

static void copy_instruction(Retry *retry, Value instruction) {
    Builder b = retry->job->builder;
    bool is_phi = LLVMIsAPHINode(instruction);
    Value copy = is_phi ? LLVMBuildPhi(b, LLVMTypeOf(instruction), "") : LLVMInstructionClone(instruction);
    for (int i = 0; i < LLVMGetNumOperands(copy); i++) LLVMSetOperand(copy, i, copy_of(retry, operand(instruction, i)));
    if (!is_phi) LLVMInsertIntoBuilder(b, copy);
    LLVMInstructionSetDebugLoc(copy, NULL);
    set_metadata(copy, "llvm.loop", NULL);
    map_set(&retry->job->arena, &retry->copies, instruction, copy);
}

static void build_return(Retry *retry, unsigned target) {
    Builder b = retry->job->builder;
    Value result = LLVMConstNull(LLVMGetReturnType(LLVMGlobalGetValueType(current_function(b))));
    result = LLVMBuildInsertValue(b, result, constant32(b, target), 0, "");
    FOR_EACH (Value, phi, retry->phis)
        if (LLVMGetInstructionParent(phi) == retry->targets.items[target])
            result = LLVMBuildInsertValue(b, result, copy_of(retry, phi), 1 + phi_index, "");
    LLVMBuildRet(b, result);
}

// The header's phis get a block of their own, which also counts the attempts.
static void copy_block(Retry *retry, const Block *block, Value counter) {
    Builder b = retry->job->builder;
    LLVMPositionBuilderAtEnd(b, copy_of(retry, block->label));
    FOR_EACH_PHI (phi, block->label) copy_instruction(retry, phi);
    if (block == retry->loop) {
        Value iterations = LLVMBuildLoad2(b, integer_type(b, 32), counter, "");
        LLVMBuildStore(b, LLVMBuildAdd(b, iterations, constant32(b, 1), ""), counter);
        Label body = add_label(b, ""), give_up = add_label(b, "");
        build_likely_branch(b, LLVMBuildICmp(b, LLVMIntULT, iterations, constant32(b, MOST_ATTEMPTS), ""), body,
                            give_up);
        LLVMPositionBuilderAtEnd(b, give_up);
        build_return(retry, 0);
        LLVMPositionBuilderAtEnd(b, body);
    }
    FOR_EACH_IN_BLOCK (instruction, block->label)
        if (!LLVMIsAPHINode(instruction) && !is_lock_step(instruction)) copy_instruction(retry, instruction);
}

static void connect_phis(Retry *retry, Label label, Label entry) {
    FOR_EACH_PHI (phi, label)
        for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
            Value jump = map_get(&retry->copies, LLVMGetBasicBlockTerminator(LLVMGetIncomingBlock(phi, i)));
            add_incoming(copy_of(retry, phi), copy_of(retry, LLVMGetIncomingValue(phi, i)),
                         jump ? LLVMGetInstructionParent(jump) : entry);
        }
}

static Value make_copy(Retry *retry) {
    Job *job = retry->job;
    Builder b = job->builder;
    Value function = declare_copy(retry);
    Label entry = LLVMAppendBasicBlockInContext(job->context, function, "");
    LLVMPositionBuilderAtEnd(b, entry);
    LLVMSetCurrentDebugLocation2(b, NULL);
    List labels = {0};
    FOR_EACH_ENCLOSED (block, retry->flow, retry->loop) list_add(&job->arena, &labels, block->label);
    for (unsigned target = 1; target < retry->targets.count; target++)
        list_add(&job->arena, &labels, retry->targets.items[target]);
    FOR_EACH (Label, label, labels) map_set(&job->arena, &retry->copies, label, add_label(b, ""));
    Value counter = build_variable(b, integer_type(b, 32));
    LLVMBuildStore(b, constant32(b, 0), counter);
    LLVMBuildBr(b, copy_of(retry, retry->loop->label));
    FOR_EACH_ENCLOSED (block, retry->flow, retry->loop) copy_block(retry, block, counter);
    for (unsigned target = 1; target < retry->targets.count; target++) {
        LLVMPositionBuilderAtEnd(b, copy_of(retry, retry->targets.items[target]));
        FOR_EACH_PHI (phi, retry->targets.items[target]) copy_instruction(retry, phi);
        build_return(retry, target);
    }
    FOR_EACH (Label, label, labels) connect_phis(retry, label, entry);
    run_llvm_passes(job, function, "mem2reg");
    return function;
}

static void call_before_loop(Retry *retry, Value function) {
    Builder b = retry->job->builder;
    Label preheader = retry->loop->parent->label;
    Value jump = LLVMGetBasicBlockTerminator(preheader);
    position_before(b, jump);
    Value result = build_call(b, function, (Value *)retry->inputs.items);
    FOR_EACH (Value, phi, retry->phis) {
        Value value = LLVMBuildExtractValue(b, result, 1 + phi_index, "");
        if (LLVMGetInstructionParent(phi) == retry->loop->label)
            LLVMSetOperand(phi, LLVMGetIncomingBlock(phi, 0) != preheader, value);
        else
            add_incoming(phi, value, preheader);
    }
    Value choice =
        LLVMBuildSwitch(b, LLVMBuildExtractValue(b, result, 0, ""), retry->targets.items[1], retry->targets.count);
    FOR_EACH (Label, target, retry->targets)
        if (target_index != 1) LLVMAddCase(choice, constant32(b, target_index), target);
    LLVMInstructionEraseFromParent(jump);
}

void serialise_retry_loops(Job *job) {
    if (!job->options.optimise || requested_width(job) == 1) return;
    Flow flow = find_flow(&job->arena, job->kernel);
    bool has_changed = false;
    FOR_EACH_BLOCK (loop, &flow) {
        Retry retry = {.job = job, .flow = &flow, .loop = loop};
        if (!is_header(loop) || !is_retry_loop(&job->arena, &flow, loop) || !find_interface(&retry)) continue;
        call_before_loop(&retry, make_copy(&retry));
        has_changed = true;
    }
    if (has_changed) normalise_function(job, job->kernel);
}
