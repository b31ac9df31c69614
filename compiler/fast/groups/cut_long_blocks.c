// Instruction selection, scheduling and register allocation all take time that grows with the square of a block's
// length. The back end would join the pieces again, unless their addresses are taken.
#include "compiler/bridge/transforms.h"
#include "compiler/fast/groups/passes.h"

enum { LONGEST_BLOCK = 1000 };

void cut_long_blocks(Job *job) {
    FOR_EACH_FUNCTION (function, job->module) {
        unsigned length = 0;
        FOR_EACH_INSTRUCTION (instruction, function) {
            if (LLVMIsATerminatorInst(instruction)) length = 0;
            if (LLVMIsAPHINode(instruction) || LLVMIsAAllocaInst(instruction) || ++length < LONGEST_BLOCK) continue;
            LLVMBlockAddress(function, bridge_split_block(instruction));
            length = 0;
        }
    }
}
