// Merges neighbouring calls that run lane by lane, so that one loop over the lanes makes them all:
//
//     for each lane: add(sums, x);        for each lane { add(sums, x); add(squares, y); }
//     for each lane: add(squares, y);
//
// Neighbouring lanes often update one address, so each call waits for the same call of the lane before. The processor
// can fill that time only with other calls. Requires normal form, and keeps it.
#include "compiler/bridge/transforms.h"
#include "compiler/fast/packets/outline_loop.h"
#include "compiler/fast/packets/passes.h"
#include "compiler/fast/scalar/item.h"
#include "compiler/ir/build.h"

enum { MOST_ARGUMENTS = 32 };

static bool can_merge(Value instruction) {
    Value callee = callee_of(instruction);
    return callee && has_annotation(callee, ANNOTATION_LANE_BY_LANE) && !is_used(instruction);
}

static Value declare_merged(Job *job, const List *arguments) {
    Type *parameters = ALLOCATE(&job->arena, Type, arguments->count);
    FOR_EACH (Value, argument, *arguments) parameters[argument_index] = LLVMTypeOf(argument);
    Type type = LLVMFunctionType(LLVMVoidTypeInContext(job->context), parameters, arguments->count, false);
    return add_lane_function(job, "merged_calls", type);
}

// Returns the call that takes the place of both.
static Value merge(Job *job, Value first, Value second) {
    Builder b = job->builder;
    const Value calls[] = {first, second};
    List arguments = {0};
    for (unsigned c = 0; c < COUNT_OF(calls); c++)
        for (unsigned i = 0; i < count_operands(calls[c]); i++) list_add(&job->arena, &arguments, operand(calls[c], i));
    Value function = declare_merged(job, &arguments);
    position_before(b, second);
    Value merged = build_call(b, function, (Value *)arguments.items);

    Value *parameters = ALLOCATE(&job->arena, Value, arguments.count);
    LLVMGetParams(function, parameters);
    LLVMPositionBuilderAtEnd(b, LLVMAppendBasicBlockInContext(job->context, function, ""));
    LLVMSetCurrentDebugLocation2(b, NULL);
    Value inner[] = {build_call(b, callee_of(first), parameters),
                     build_call(b, callee_of(second), parameters + count_operands(first))};
    LLVMBuildRetVoid(b);
    for (unsigned c = 0; c < COUNT_OF(calls); c++) {
        Value callee = callee_of(calls[c]);
        LLVMInstructionEraseFromParent(calls[c]);
        if (bridge_inline(inner[c], NULL, NULL) && !is_used(callee)) LLVMDeleteFunction(callee);
    }
    return merged;
}

// Whether the block and the one before it always run together.
static bool continues_previous(const Block *block) {
    return block->predecessors.count == 1 && block->parent->index + 1 == block->index &&
           block->parent->successors.count == 1;
}

void merge_lane_calls(Job *job) {
    // Such lanes may count on all finishing one call before any starts the next.
    if (job->runs_in_lock_step || uses_sub_groups(job)) return;
    Flow flow = find_flow(&job->arena, job->kernel);
    Value last = NULL;
    FOR_EACH_BLOCK (block, &flow) {
        if (!continues_previous(block)) last = NULL;
        FOR_EACH_IN_BLOCK (instruction, block->label) {
            if (can_merge(instruction)) {
                bool fits = last && count_operands(last) + count_operands(instruction) <= MOST_ARGUMENTS;
                last = fits ? merge(job, last, instruction) : instruction;
            } else if (!bridge_is_pure(instruction) && !LLVMIsABranchInst(instruction)) {
                last = NULL;
            }
        }
    }
}
