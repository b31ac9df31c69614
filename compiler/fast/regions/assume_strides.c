// Versions a region on the strides of its indices. An index that is clamped or wrapped, as in a stencil, has its stride
// everywhere but at the edges. If such indices depend only on the ids and the arguments, a packet tests them all once.
// When they pass, it runs a copy of the region in which they are plain strides, and no access needs a test of its own:
//
//     v = a[clamp(x - 1, 0, n)] + ...;          if (in all lanes, clamp(x - 1, 0, n) == first + lane && ...)
//                                                   v = a[first + lane] + ...;
//                                               else
//                                                   v = a[clamp(x - 1, 0, n)] + ...;
//
// Requires regions in normal form, and keeps that form.
#include "compiler/bridge/transforms.h"
#include "compiler/fast/regions/passes.h"
#include "compiler/fast/regions/region.h"
#include "compiler/ir/expression.h"
#include "compiler/job/llvm_passes.h"
#include "compiler/job/primitives.h"

enum { FEWEST_ACCESSES = 3, OPERATIONS_PER_TEST = 24, MOST_GUESSES = 16, LARGEST_REGION = 1000 };

static bool keeps_strides(Value value) {
    LLVMOpcode opcode = opcode_of(value);
    return LLVMIsACastInst(value) || opcode == LLVMGetElementPtr || opcode == LLVMAdd || opcode == LLVMSub ||
           opcode == LLVMMul || opcode == LLVMShl || (opcode == LLVMOr && LLVMGetIsDisjoint(value));
}

// False if some guess in the value cannot be tested beforehand.
static bool find_guesses(const Divergence *analysis, Value value, List *guesses, unsigned depth) {
    Shape shape = shape_of(analysis, value);
    if (shape.certain_bits >= 32 || !is_linear(shape) || !depth) return shape.certain_bits >= 32;
    bool passes_on = false, is_found = true;
    for (unsigned i = 0; keeps_strides(value) && i < count_operands(value); i++) {
        if (shape_of(analysis, operand(value, i)).certain_bits >= 32) continue;
        passes_on = true;
        is_found &= find_guesses(analysis, operand(value, i), guesses, depth - 1);
    }
    if (passes_on) return is_found;
    bool is_testable =
        is_integer(LLVMTypeOf(value)) && element_bits(LLVMTypeOf(value)) >= 32 && is_parameter_expression(value);
    if (is_testable && !list_has(guesses, value)) list_add(analysis->arena, guesses, value);
    return is_testable;
}

// Lane 0's value, plus the stride for each lane.
static Value build_expectation(Job *job, Value guess, int64_t stride) {
    Builder b = job->builder;
    Value function = current_function(b), lane = LLVMGetParam(function, ITEM_LANE);
    Map first_lane = {0};
    FOR_EACH_LINKED (Value, parameter, LLVMGetFirstParam(function), LLVMGetNextParam)
        if (has_annotation(parameter, ANNOTATION_STRIDE))
            map_set(&job->arena, &first_lane, parameter, LLVMBuildSub(b, parameter, lane, ""));
    Type type = LLVMTypeOf(guess);
    Value offset = LLVMBuildMul(b, LLVMBuildTruncOrBitCast(b, lane, type, ""), constant_of(type, stride), "");
    return LLVMBuildAdd(b, rebuild_expression(b, guess, &first_lane), offset, "");
}

static Value make_assuming_copy(Job *job, const Divergence *analysis, Value function, const List *guesses) {
    Value *copies = ALLOCATE(&job->arena, Value, guesses->count),
          *expected = ALLOCATE(&job->arena, Value, guesses->count);
    FOR_EACH (Value, guess, *guesses) copies[guess_index] = guess;
    Value copy = bridge_clone_function(function, copies, guesses->count);
    position_before(job->builder, first_instruction(copy));
    FOR_EACH (Value, guess, *guesses)
        expected[guess_index] = build_expectation(job, copies[guess_index], shape_of(analysis, guess).stride);
    for (unsigned i = 0; i < guesses->count; i++) replace_instruction(copies[i], expected[i]);
    return copy;
}

static void add_assuming_path(Job *job, const Divergence *analysis, Value function, const List *guesses) {
    Builder b = job->builder;
    Value copy = make_assuming_copy(job, analysis, function, guesses);
    Label general = make_new_entry(b, function);
    Value fails = constant_of(integer_type(b, 1), false);
    FOR_EACH (Value, guess, *guesses) {
        Value expected = build_expectation(job, guess, shape_of(analysis, guess).stride);
        fails = LLVMBuildOr(b, fails,
                            LLVMBuildICmp(b, LLVMIntNE, rebuild_expression(b, guess, &(Map){0}), expected, ""), "");
    }
    Label assuming = add_label(b, "strided");
    build_likely_branch(b, LLVMBuildIsNull(b, build_ballot(b, LLVMBuildFreeze(b, fails, "")), ""), assuming, general);
    LLVMPositionBuilderAtEnd(b, assuming);
    Value *parameters = ALLOCATE(&job->arena, Value, LLVMCountParams(function));
    LLVMGetParams(function, parameters);
    Value call = build_call(b, copy, parameters);
    LLVMBuildRetVoid(b);
    inline_one_call(call);
    LLVMDeleteFunction(copy);
    run_llvm_passes(job, function, "early-cse,dce");
    normalise_function(job, function);
}

void assume_strides(Job *job) {
    enum { DEPTH = 8 };
    if (job->packing.width == 1 || job->packing.follows_linear_id || !job->options.optimise) return;
    FOR_EACH (Region *, region, job->regions) {
        if (count_instructions(region->function) > LARGEST_REGION) continue;
        const Divergence *analysis = analyse_divergence(&job->arena, region->function, SCOPE_PACKET);
        List guesses = {0};
        double accesses = 0, size = 0;
        FOR_EACH_BLOCK (block, &analysis->flow)
            FOR_EACH_IN_BLOCK (instruction, block->label) {
                Value pointer = pointer_of(instruction);
                size += is_linear(shape_of(analysis, instruction)) ? 0 : weight_of(block);
                if (!pointer || shape_of(analysis, pointer).certain_bits >= 32) continue;
                if (find_guesses(analysis, pointer, &guesses, DEPTH)) accesses += weight_of(block);
            }
        if (accesses >= FEWEST_ACCESSES && accesses * OPERATIONS_PER_TEST >= size && guesses.count <= MOST_GUESSES)
            add_assuming_path(job, analysis, region->function, &guesses);
    }
}
