// A group of short rows touches a few bytes in each of many places, which no hardware prefetcher follows. Where an
// address depends only on the ids and the arguments, each work-item asks for what its counterpart in a later group
// will use. Requires normal form, and the lanes chosen.
#include "compiler/ir/address.h"
#include "compiler/passes/item.h"
#include "compiler/passes/passes.h"
#include "compiler/vectorise/analysis.h"

enum { GROUPS_AHEAD = 2, LONGEST_ROW = 256, DEEPEST_ADDRESS = 10, MOST_PREFETCHES = 8 };

static bool is_pure_address(Value value, unsigned depth) {
    if (!LLVMIsAInstruction(value)) return true;
    bool is_pure = LLVMIsACastInst(value) || LLVMIsAGetElementPtrInst(value) ||
                   (LLVMIsABinaryOperator(value) && !is_division(value));
    for (unsigned i = 0; depth && is_pure && i < count_operands(value); i++)
        is_pure = is_pure_address(operand(value, i), depth - 1);
    return depth && is_pure;
}

static Value in_later_group(Job *job, Value value) {
    Builder b = job->builder;
    if (value == item_parameter(job, ITEM_GROUP_ID)) return LLVMBuildAdd(b, value, constant64(b, GROUPS_AHEAD), "");
    if (value == item_parameter(job, ITEM_GLOBAL_ID))
        return LLVMBuildAdd(b, value, constant64(b, (int64_t)GROUPS_AHEAD * known_length(job, 0)), "");
    if (!LLVMIsAInstruction(value)) return value;
    Value operands[count_operands(value)];
    bool differs = false;
    for (unsigned i = 0; i < count_operands(value); i++) {
        operands[i] = in_later_group(job, operand(value, i));
        differs |= operands[i] != operand(value, i);
    }
    return differs ? build_copy(b, value, operands) : value;
}

void prefetch_tiles(Job *job) {
    if (job->packing.has_any_tile || job->packing.width == 1 || job->packing.dimension || known_length(job, 1) < 2)
        return;
    const Analysis *analysis = analyse(&job->arena, job->kernel, SCOPE_PACKET);
    List accesses = {0};
    FOR_EACH_INSTRUCTION (access, job->kernel) {
        Value pointer = pointer_of(access);
        if (!pointer || space_of(pointer) != SPACE_GLOBAL) continue;
        Shape shape = shape_of(analysis, pointer);
        if (shape.certain_bits && shape.stride > 0 && shape.stride * known_length(job, 0) <= LONGEST_ROW &&
            is_pure_address(pointer, DEEPEST_ADDRESS))
            list_add(&job->arena, &accesses, access);
    }
    FOR_EACH (Value, access, accesses) {
        position_before(job->builder, access);
        Value pointer = access_index < MOST_PREFETCHES ? in_later_group(job, pointer_of(access)) : pointer_of(access);
        if (pointer != pointer_of(access)) build_prefetch(job->builder, pointer);
    }
}
