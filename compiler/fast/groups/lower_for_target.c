// Makes the last small changes to vectorised code, once no pass depends on its meaning in OpenCL any more. Atomics on
// local and private memory become plain operations, accesses to buffers assume less alignment, and scalar estimates
// become the processor's instructions.
#include "compiler/bridge/transforms.h"
#include "compiler/fast/groups/passes.h"
#include "compiler/ir/address.h"
#include "compiler/ir/build.h"
#include "compiler/job/primitives.h"

static void lower_access(Value access) {
    AddressSpace space = space_of(pointer_of(access));
    bool is_thread_owned = space == SPACE_PRIVATE || space == SPACE_LOCAL;
    if (!is_atomic(access)) {
        // A buffer made from the host's own memory need not be aligned as OpenCL's vector types are.
        if (!is_thread_owned) LLVMSetAlignment(access, MIN(LLVMGetAlignment(access), 8));
    } else if (is_thread_owned && (LLVMIsALoadInst(access) || LLVMIsAStoreInst(access))) {
        LLVMSetOrdering(access, LLVMAtomicOrderingNotAtomic);
    } else if (is_thread_owned) {
        // One thread runs the whole group.
        bridge_lower_atomic(access);
    }
}

void lower_for_target(Job *job) {
    FOR_EACH_FUNCTION (function, job->module)
        FOR_EACH_INSTRUCTION (instruction, function) {
            if (pointer_of(instruction)) {
                lower_access(instruction);
            } else if (is_rsqrt_estimate(instruction)) {
                position_before(job->builder, instruction);
                replace_instruction(instruction,
                                    target_build_rsqrt_estimate(job->target, job->builder, operand(instruction, 0)));
            }
        }
}
