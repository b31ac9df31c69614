// Makes warp-synchronous code work. Kernels for GPUs often let a warp of 32 work-items share volatile local memory with
// no barrier, and count on their running in lock step. This pass makes that explicit. On both sides of each such access
// it puts a call at which the warp's work-items wait for each other:
//
//     part[l] += part[l + 16];        lock_step(); a = part[l + 16];
//                                     lock_step(); b = part[l];
//                                     lock_step(); part[l] = a + b; lock_step();
//
// The plain executor switches work-items at the calls. The fast path puts a warp in one packet, where the calls only
// keep the optimiser from moving or copying the accesses. Runs before the built-ins are linked.
#include "compiler/ir/address.h"
#include "compiler/job/primitives.h"
#include "compiler/lower/passes.h"
#include "compiler/program/portable.h"

#include <fnmatch.h>

static bool has_local_memory(const Job *job) {
    FOR_EACH_LINKED (Value, variable, LLVMGetFirstGlobal(job->module), LLVMGetNextGlobal)
        if (space_of(variable) == SPACE_LOCAL && is_used(variable)) return true;
    for (unsigned i = 0; i < job->description.argument_count; i++)
        if (job->description.arguments[i].kind == ARGUMENT_LOCAL) return true;
    return false;
}

static bool may_be_local(Value pointer) {
    return space_of(pointer) == SPACE_LOCAL || space_of(pointer) == SPACE_GENERIC;
}

static bool is_volatile_local(Value instruction) {
    if (LLVMIsAMemIntrinsic(instruction))
        return !LLVMIsNull(operand(instruction, 3)) &&
               (may_be_local(operand(instruction, 0)) ||
                (!LLVMIsAMemSetInst(instruction) && may_be_local(operand(instruction, 1))));
    Value pointer = pointer_of(instruction);
    return pointer && LLVMGetVolatile(instruction) && may_be_local(pointer);
}

static bool has_volatile_local(const Job *job) {
    FOR_EACH_FUNCTION (function, job->module)
        FOR_EACH_INSTRUCTION (instruction, function)
            if (is_volatile_local(instruction)) return has_local_memory(job);
    return false;
}

// Every atomic function takes a volatile pointer, so these alone do not ask for lock step.
static bool is_local_atomic(Value call) {
    Value callee = callee_of(call);
    if (!callee || !LLVMIsDeclaration(callee) || fnmatch("atom*", source_name(callee), 0)) return false;
    return count_operands(call) && is_pointer(LLVMTypeOf(operand(call, 0))) &&
           space_of(operand(call, 0)) == SPACE_LOCAL;
}

static void build_volatile_copy(Builder b, Value to, Value from, Value size) {
    LLVMSetOperand(LLVMBuildMemCpy(b, to, 1, from, 1, size), 3, constant_of(integer_type(b, 1), true));
}

// Assigning one structure to another is a read and then a write.
static void split_copy(Builder b, Value copy) {
    Value to = operand(copy, 0), from = operand(copy, 1), size = operand(copy, 2);
    if (!may_be_local(to) || !may_be_local(from) || !LLVMIsAConstantInt(size)) return;
    position_before(b, copy);
    Value temporary = build_variable(b, LLVMArrayType2(integer_type(b, 8), LLVMConstIntGetZExtValue(size)));
    build_volatile_copy(b, temporary, from, size);
    build_convergence_point(b, LOCK_STEP_PRIMITIVE);
    build_volatile_copy(b, to, temporary, size);
    LLVMInstructionEraseFromParent(copy);
}

static bool may_reach_local(Value instruction) {
    if (pointer_of(instruction)) return may_be_local(pointer_of(instruction));
    return LLVMIsACallInst(instruction) || LLVMIsATerminatorInst(instruction);
}

void mark_lock_step(Job *job) {
    job->runs_in_lock_step = has_volatile_local(job);
    if (!job->runs_in_lock_step) return;
    FOR_EACH_FUNCTION (function, job->module) {
        bool follows_access = false;
        FOR_EACH_INSTRUCTION (instruction, function) {
            bool is_access = is_volatile_local(instruction) || is_local_atomic(instruction);
            if (!is_access && !(follows_access && may_reach_local(instruction))) continue;
            position_before(job->builder, instruction);
            build_convergence_point(job->builder, LOCK_STEP_PRIMITIVE);
            follows_access = is_access;
            if (is_access && LLVMIsAMemCpyInst(instruction)) split_copy(job->builder, instruction);
        }
    }
}
