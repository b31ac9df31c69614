// Tells the driver of each read that may be waiting for another work-item, so that it can let the others run.
#include "compiler/plain/plain.h"

static bool may_poll(Value access) {
    if (!pointer_of(access) || LLVMIsAStoreInst(access)) return false;
    if (LLVMGetPointerAddressSpace(LLVMTypeOf(pointer_of(access))) == SPACE_PRIVATE) return false;
    return (is_atomic(access) || LLVMGetVolatile(access)) && is_used(access);
}

void mark_polls(Job *job) {
    FOR_EACH_FUNCTION (function, job->module)
        FOR_EACH_INSTRUCTION (instruction, function) {
            if (!may_poll(instruction)) continue;
            position_before(job->builder, instruction);
            build_service_call(job->builder, offsetof(WeftPlainServices, poll), LLVMVoidTypeInContext(job->context),
                               NULL, 0);
        }
}
