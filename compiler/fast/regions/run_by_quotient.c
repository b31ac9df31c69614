// Restores contiguous accesses in kernels that split a flat id by division, as in `row = id / n, column = id % n`. A
// packet may straddle two rows, so each such address would need a test at run time. Where there are many, the region
// runs once for each distinct quotient in the packet, under a mask of the lanes that have it. GPU compilers call this a
// waterfall loop.
//
//     row = id / n;                       do {
//     column = id % n;                        row = first_active_lane(id / n);              // uniform
//     work;                                   mine = id / n == row;
//                                             if (mine) { column = id - row * n; work; }    // strided
//                                         } while (!mine);
//
// Requires regions in normal form, and keeps that form.

#include "compiler/fast/regions/passes.h"
#include "compiler/fast/regions/region.h"
#include "compiler/ir/expression.h"
#include "compiler/job/llvm_passes.h"
#include "compiler/job/primitives.h"

enum { MOST_SPLITS = 6 };

static bool is_remainder(Value split) {
    return opcode_of(split) == LLVMSRem || opcode_of(split) == LLVMURem || opcode_of(split) == LLVMAnd;
}

static bool splits_id(const Divergence *analysis, Value value) {
    LLVMOpcode opcode = opcode_of(value);
    if (!is_division(value) && opcode != LLVMLShr && opcode != LLVMAShr && opcode != LLVMAnd) return false;
    Shape shape = shape_of(analysis, value), id = shape_of(analysis, operand(value, 0));
    Value by = operand(value, 1);
    unsigned bits = element_bits(LLVMTypeOf(value));

    int64_t mask;
    if (opcode == LLVMAnd && !(is_constant_integer(by, &mask) && mask > 0 && is_power_of_two((uint64_t)mask + 1)))
        return false;
    return is_linear(shape) && shape.certain_bits < 32 && is_exact(id) && id.stride == 1 &&
           (bits == 32 || bits == 64) && is_uniform(shape_of(analysis, by)) &&
           is_parameter_expression(operand(value, 0)) && is_parameter_expression(by);
}

// With rows this short, every packet would run several times.
static bool splits_every_packet(const Job *job, Value split) {
    uint64_t divisor = constant_divisor(split);
    return divisor && divisor < job->packing.width;
}

static bool has_many_guesses(const Divergence *analysis) {
    enum { FEWEST = 8 };
    double guesses = 0;
    FOR_EACH_BLOCK (block, &analysis->flow)
        FOR_EACH_IN_BLOCK (access, block->label) {
            Shape shape = pointer_of(access) ? shape_of(analysis, pointer_of(access)) : UNIFORM;
            if (is_linear(shape) && shape.certain_bits < 32) guesses += weight_of(block);
        }
    return guesses >= FEWEST;
}

static Value in_first_lane(Job *job, Value value) {
    Builder b = job->builder;
    Value yes = constant_of(integer_type(b, 1), true), active = build_ballot(b, yes);
    Value lane =
        LLVMBuildTrunc(b, BUILD_INTRINSIC(b, "llvm.cttz", LLVMTypeOf(active), active, yes), integer_type(b, 32), "");
    const char *name = element_bits(LLVMTypeOf(value)) == 32 ? SHUFFLE_PREFIX "uint" : SHUFFLE_PREFIX "ulong";
    return build_call_by_name(b, name, LLVMTypeOf(value), (Value[]){value, lane}, 2);
}

// Builds the quotient at the function's start. The kernel has not tested its divisor yet, so that must be made safe.
static Value build_quotient(Builder b, Value instruction, Value *id, Value *divisor) {
    LLVMOpcode opcode = opcode_of(instruction);
    Type type = LLVMTypeOf(instruction);
    Value one = constant_of(type, 1),
          by = LLVMBuildFreeze(b, rebuild_expression(b, operand(instruction, 1), &(Map){0}), "");
    *id = LLVMBuildFreeze(b, rebuild_expression(b, operand(instruction, 0), &(Map){0}), "");
    if (LLVMIsConstant(operand(instruction, 1))) by = operand(instruction, 1);
    if (opcode == LLVMLShr || opcode == LLVMAShr) return LLVMBuildFreeze(b, LLVMBuildBinOp(b, opcode, *id, by, ""), "");
    if (opcode == LLVMAnd) by = LLVMBuildAdd(b, by, one, "");
    bool is_signed = opcode == LLVMSDiv || opcode == LLVMSRem;
    *divisor = build_safe_divisor(b, by, is_signed);
    return LLVMBuildBinOp(b, is_signed ? LLVMSDiv : LLVMUDiv, *id, *divisor, "");
}

static void wrap_in_loop(Job *job, Value function, const List *splits) {
    Builder b = job->builder;
    Value end = NULL;
    FOR_EACH_INSTRUCTION (instruction, function)
        if (LLVMIsAReturnInst(instruction)) end = instruction;
    if (!end) return;
    Label body = make_new_entry(b, function), entry = LLVMGetInsertBlock(b);
    Label header = add_label(b, "row"), latch = add_label(b, "row.done"), exit = add_label(b, ""),
          last = LLVMGetInstructionParent(end);
    LLVMBuildBr(b, header);

    Value is_due = constant_of(integer_type(b, 1), true), *results = ALLOCATE(&job->arena, Value, splits->count);
    FOR_EACH (Value, split, *splits) {
        Value id, divisor = NULL;
        position_before(b, LLVMGetBasicBlockTerminator(entry));
        Value quotient = build_quotient(b, split, &id, &divisor);
        LLVMPositionBuilderAtEnd(b, header);
        Value first = results[split_index] = in_first_lane(job, quotient);
        is_due = LLVMBuildAnd(b, is_due, LLVMBuildICmp(b, LLVMIntEQ, quotient, first, ""), "");
        if (is_remainder(split)) results[split_index] = LLVMBuildSub(b, id, LLVMBuildMul(b, first, divisor, ""), "");
    }
    LLVMBuildCondBr(b, is_due, body, latch);
    FOR_EACH (Value, split, *splits) replace_instruction(split, results[split_index]);

    LLVMInstructionEraseFromParent(end);
    LLVMPositionBuilderAtEnd(b, last);
    LLVMBuildBr(b, latch);
    LLVMPositionBuilderAtEnd(b, latch);
    LLVMBuildCondBr(b, is_due, exit, header);
    LLVMPositionBuilderAtEnd(b, exit);
    LLVMBuildRetVoid(b);
    run_llvm_passes(job, function, "early-cse");
    normalise_function(job, function);
}

void run_by_quotient(Job *job) {
    if (job->packing.width == 1 || job->packing.follows_linear_id || job->runs_in_lock_step) return;
    FOR_EACH (Region *, region, job->regions) {
        // Sub-groups must stay together, and collectives in order. Lanes that a yield drops must not come back.
        if (region->yields || has_annotation(region->function, ANNOTATION_SUB_GROUPS) ||
            is_used(LLVMGetParam(region->function, ITEM_COLLECTIVE_SLOT)))
            continue;
        const Divergence *analysis = analyse_divergence(&job->arena, region->function, SCOPE_PACKET);
        List splits = {0};
        FOR_EACH_INSTRUCTION (instruction, region->function)
            if (splits_id(analysis, instruction) && !splits_every_packet(job, instruction))
                list_add(&job->arena, &splits, instruction);
        if (splits.count && splits.count <= MOST_SPLITS && has_many_guesses(analysis))
            wrap_in_loop(job, region->function, &splits);
    }
}
