// Makes the kernel's body the kernel itself, so that a backtrace on the plain executor shows it once, under its own
// name. Clang makes each kernel a stub that calls the body, a function with the same parameters.
//
// Requires: the module has been retargeted.
// Guarantees: job->kernel is the body, unless the two differ in type. make_entry later deletes the unused stub.
#include "compiler/plain/plain.h"
#include "compiler/program/portable.h"

void bypass_kernel_stub(Job *job) {
    Value body = kernel_body(job->kernel);
    if (body == job->kernel || LLVMGlobalGetValueType(body) != LLVMGlobalGetValueType(job->kernel)) return;
    set_name(job->kernel, "");
    set_name(body, job->kernel_name);
    job->kernel = body;
}
