// Tells the driver of each read that may be waiting for another work-item, so that it can let the others run.
#include "compiler/plain/plain.h"

static bool may_poll(Value access) {
    if (!pointer_of(access) || LLVMIsAStoreInst(access)) return false;
    if (LLVMGetPointerAddressSpace(LLVMTypeOf(pointer_of(access))) == SPACE_PRIVATE) return false;
    return (is_atomic(access) || LLVMGetVolatile(access)) && is_used(access);
}

void mark_poll(Builder b, Value instruction) {
    if (!may_poll(instruction)) return;
    position_before(b, instruction);
    build_service_call(b, offsetof(WeftPlainServices, poll), LLVMVoidTypeInContext(LLVMGetBuilderContext(b)), NULL, 0);
}

void mark_polls(Job *job) {
    if (job->options.is_checked) return; // its polls were marked along with its checks
    FOR_EACH_FUNCTION (function, job->module)
        FOR_EACH_INSTRUCTION (instruction, function) mark_poll(job->builder, instruction);
}
