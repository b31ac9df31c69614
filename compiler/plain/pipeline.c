// From a kernel in portable bitcode to a function that runs one work-item. This is the oracle for the fast path, so
// the two share only the passes that give OpenCL C its meaning.
#include "compiler/check/check.h"
#include "compiler/debug/debug.h"
#include "compiler/passes/link_builtins.h"
#include "compiler/passes/lower_printf.h"
#include "compiler/passes/name_blocks.h"
#include "compiler/passes/passes.h"
#include "compiler/passes/place_local_variables.h"
#include "compiler/passes/place_program_variables.h"
#include "compiler/passes/retarget.h"
#include "compiler/plain/plain.h"

#include <string.h>

static void guard_all_divisions(Job *job) {
    Value kernel = job->kernel;
    FOR_EACH_FUNCTION (function, job->module) {
        job->kernel = function;
        guard_division(job);
    }
    job->kernel = kernel;
}

// A buffer made from the host's own memory need not be aligned as OpenCL's vector types are.
static void relax_alignment(Job *job) {
    unsigned align = LLVMGetEnumAttributeKindForName("align", strlen("align"));
    FOR_EACH_FUNCTION (function, job->module)
        FOR_EACH_INSTRUCTION (instruction, function) {
            if (pointer_of(instruction) && !is_atomic(instruction))
                LLVMSetAlignment(instruction, MIN(LLVMGetAlignment(instruction), 8));
            for (unsigned i = 1; i <= 2 && LLVMIsAMemIntrinsic(instruction); i++)
                LLVMRemoveCallSiteEnumAttribute(instruction, i, align);
        }
}

static void write_report(Job *job) {
    (void)fprintf(job->report, "%s: scalar, since it runs on the plain executor%s%s\n", job->kernel_name,
                  job->packing.reason ? ": " : "", job->packing.reason ? job->packing.reason : "");
}

#define PASS(name) {#name, name}
const Pass plain_pipeline[] = {
    PASS(hide_kernel_stubs),
    PASS(name_blocks),
    PASS(retarget),
    PASS(drop_stub),
    PASS(zero_private_variables),
    PASS(saturate_casts),
    PASS(mark_lock_step),
    PASS(link_builtins),
    PASS(separate_merged_loops),
    PASS(converge_loops),
    PASS(mark_polls),
    PASS(instrument),
    PASS(place_sources),
    PASS(lower_printf),
    PASS(note_moved_variables),
    PASS(place_program_variables),
    PASS(place_local_variables),
    PASS(make_entry),
    PASS(inline_accessors),
    PASS(show_results),
    PASS(guard_all_divisions),
    PASS(promote_halves),
    PASS(relax_alignment),
    // Fibres.
    PASS(make_stoppable),
    PASS(number_places),
    PASS(define_primitives),
    PASS(size_stack),
    PASS(describe_work_item),
    PASS(write_report),
    {NULL, NULL},
};
