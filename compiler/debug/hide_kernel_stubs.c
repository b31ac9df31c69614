// Makes a debugger show a kernel as one function, under the name that its author gave it. Clang makes each kernel a
// stub that calls the real body, `__clang_ocl_kern_imp_NAME`. This pass removes the stub's debug information, and every
// function's linkage name, so that only names from the source remain.
//
// Requires: the kernel is still as Clang made it.
// Guarantees: job->subprogram is the description of the kernel's body.
#include "compiler/bridge/debug_info.h"
#include "compiler/debug/debug.h"
#include "compiler/program/portable.h"

#include <llvm-c/DebugInfo.h>

void hide_kernel_stubs(Job *job) {
    if (!has_debug_information(job)) return;
    Value body = kernel_body(job->kernel);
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
