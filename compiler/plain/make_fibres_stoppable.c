// Makes a kernel on the plain executor end soon after its context is terminated. It applies only if the context has
// asked for that (WEFT_STOPPABLE).
//
// Requires: size_stack has not run yet.
// Guarantees: before each backward jump, the work-item calls the driver, which abandons it if the launch must stop.
#include "compiler/ir/flow.h"
#include "compiler/plain/plain.h"

void make_fibres_stoppable(Job *job) {
    if (!(job->options.safeguards & WEFT_STOPPABLE)) return;
    FOR_EACH_FUNCTION (function, job->module) {
        List jumps = backward_jumps(&job->arena, function);
        FOR_EACH (Value, jump, jumps) {
            position_before(job->builder, jump);
            build_service_call(job->builder, offsetof(WeftPlainServices, stop_if_requested),
                               LLVMVoidTypeInContext(job->context), NULL, 0);
        }
    }
}
