// Runs passes on a job, and verifies the module after each if the job asks for that.
#include "compiler/pipeline/pipeline.h"

#include "compiler/program/describe.h"

#include <llvm-c/Analysis.h>
#include <string.h>

void begin_job(Job *job) {
    const char *name = name_of(job->kernel);
    job->kernel_name = strcpy(ALLOCATE(&job->arena, char, strlen(name) + 1), name); // NOLINT(*insecureAPI.strcpy)
    job->builder = LLVMCreateBuilderInContext(job->context);
    describe_arguments(job->kernel, &job->description);
}

bool run_pass(Job *job, const Pass *pass) {
    pass->run(job);
    char *fault = NULL;
    if (job->options.verify && LLVMVerifyModule(job->module, LLVMReturnStatusAction, &fault)) {
        (void)fprintf(job->errors, "error: the pass %s made bad code: %s\n", pass->name, fault);
        job->has_failed = true;
    }
    LLVMDisposeMessage(fault);
    return !job->has_failed && !job->needs_plain_executor;
}

void end_job(Job *job) {
    LLVMDisposeBuilder(job->builder);
    arena_free(&job->arena);
}

bool compile_kernel(Job *job) {
    begin_job(job);
    for (const Pass *pass = job->options.is_plain ? plain_pipeline : fast_pipeline; pass->name && run_pass(job, pass);)
        pass++;
    end_job(job);
    return !job->has_failed && !job->needs_plain_executor;
}
