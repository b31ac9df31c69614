// Makes a kernel end soon after its context is terminated (WEFT_STOPPABLE): before each loop goes round again, it lets
// the driver abandon the work-item.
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
