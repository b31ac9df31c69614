// Makes a debugger show a kernel as one function, under the name that its author gave it. Clang makes each kernel a
// stub that calls the real body, `__clang_ocl_kern_imp_NAME`. This pass removes the stub's debug information, and every
// function's linkage name, so that only names from the source remain. A SPIR-V kernel may have further stubs, which
// have no debug information. The described function at the end of them becomes the body.
//
// Requires: the kernel is still as Clang made it.
// Guarantees: job->subprogram is the description of the kernel's body.
#include "compiler/bridge/debug_info.h"
#include "compiler/debug/debug.h"
#include "compiler/program/portable.h"

#include <llvm-c/DebugInfo.h>

// The function to which this one only passes its parameters, if nothing else calls that. Otherwise null.
static Value forwarded_to(Value function) {
    Value call = first_instruction(function), callee = callee_of(call);
    if (!is_own_function(callee) || !LLVMIsAReturnInst(LLVMGetNextInstruction(call))) return NULL;
    if (LLVMGlobalGetValueType(callee) != LLVMGlobalGetValueType(function) || !has_one_use(callee)) return NULL;
    for (unsigned i = 0; i < LLVMCountParams(function); i++) {
        Value outer = LLVMGetParam(function, i), inner = LLVMGetParam(callee, i);
        if (operand(call, i) != outer || get_attribute(outer, "byval") != get_attribute(inner, "byval")) return NULL;
    }
    return callee;
}

static Value skip_further_stubs(const Job *job, Value body) {
    Value inner = body;
    while (inner && !LLVMGetSubprogram(inner)) inner = forwarded_to(inner);
    if (!inner || inner == body || body == job->kernel) return body;
    set_name(body, "");
    set_name(inner, kernel_body_name(name_of(job->kernel)));
    return inner;
}

void hide_kernel_stubs(Job *job) {
    if (!has_lines(job)) return;
    Value body = skip_further_stubs(job, kernel_body(job->kernel));
    job->subprogram = LLVMGetSubprogram(body);
    if (body != job->kernel) debug_strip_function(job->kernel);
    FOR_EACH_FUNCTION (function, job->module) {
        if (!LLVMGetSubprogram(function)) continue;
        // Clang describes the built-ins that are called as well, but their bodies will have no source.
        if (LLVMIsDeclaration(function))
            LLVMSetSubprogram(function, NULL);
        else
            debug_drop_linkage_name(LLVMGetSubprogram(function));
    }
}
