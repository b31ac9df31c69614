// Splits very long basic blocks, for two reasons. Instruction selection, scheduling and register allocation all take
// time that grows with the square of a block's length. And where each operation fills many registers, the back end may
// schedule one register's whole chain of operations after another's, too far apart for the processor to overlap them.
//
// The pass takes the address of each piece, since the back end would otherwise join them again.
#include "compiler/bridge/transforms.h"
#include "compiler/fast/groups/passes.h"

enum { LONGEST_BLOCK = 1000, MANY_REGISTERS = 4, COST_OF_A_REGISTER = 5 };

static unsigned cost_of(const Job *job, Value instruction) {
    if (!LLVMIsABinaryOperator(instruction) && !intrinsic_of(instruction)) return 1;
    unsigned registers = 8 * bytes_of(LLVMTypeOf(instruction)) / job->target->vector_bits;
    return registers >= MANY_REGISTERS ? registers * COST_OF_A_REGISTER : 1;
}

void cut_long_blocks(Job *job) {
    FOR_EACH_FUNCTION (function, job->module) {
        unsigned length = 0;
        FOR_EACH_INSTRUCTION (instruction, function) {
            if (LLVMIsATerminatorInst(instruction)) length = 0;
            if (LLVMIsAPHINode(instruction) || LLVMIsAAllocaInst(instruction)) continue;
            if ((length += cost_of(job, instruction)) < LONGEST_BLOCK) continue;
            LLVMBlockAddress(function, bridge_split_block(instruction));
            length = 0;
        }
    }
}
