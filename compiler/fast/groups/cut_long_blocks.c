// Keeps compile time linear by splitting very long basic blocks. Instruction selection, scheduling and register
// allocation all take time that grows with the square of a block's length. The pass takes the address of each piece,
// since the back end would otherwise join them again.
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
