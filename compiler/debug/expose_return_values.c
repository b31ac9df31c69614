// After `finish`, gdb reads a function's result from where the platform's C would have left it. Vectors and structures
// of spir64 code travel otherwise, so each function also leaves its result there.
#include "compiler/debug/debug.h"

#include <llvm-c/DebugInfo.h>

// With the attribute, the back end would return the structure's address in a register that gdb may look in.
static void forget_result_parameter(Value function, unsigned attribute) {
    LLVMRemoveEnumAttributeAtIndex(function, 1, attribute);
    FOR_EACH_USE (use, function)
        if (callee_of(LLVMGetUser(use)) == function) LLVMRemoveCallSiteEnumAttribute(LLVMGetUser(use), 1, attribute);
}

static void show_result(Job *job, Value function) {
    Builder b = job->builder;
    LLVMAttributeRef structure = LLVMCountParams(function) ? get_attribute(LLVMGetParam(function, 0), "sret") : NULL;
    Type type = structure ? LLVMGetTypeAttributeValue(structure) : LLVMGetReturnType(LLVMGlobalGetValueType(function));
    if (!structure && !is_vector(type)) return;
    if (structure) forget_result_parameter(function, LLVMGetEnumAttributeKind(structure));
    FOR_EACH_INSTRUCTION (end, function) {
        if (!LLVMIsAReturnInst(end)) continue;
        position_before(b, end);
        Value address = structure ? LLVMGetParam(function, 0) : build_variable(b, type);
        if (!structure) LLVMBuildStore(b, operand(end, 0), address);
        target_show_result(job->target, b, type, address);
    }
}

void expose_return_values(Job *job) {
    FOR_EACH_FUNCTION (function, job->module)
        if (job->options.is_debugged && LLVMGetSubprogram(function)) show_result(job, function);
}
