// Tells the driver which other candidates for the kernel's code are worth timing, in job->choices. A kernel that could
// tell them apart gets none. Requires a chosen dimension and width.
#include "compiler/analysis/cost.h"
#include "compiler/fast/packets/passes.h"
#include "compiler/fast/scalar/item.h"
#include "compiler/fast/widen/widen.h"
#include "compiler/ir/address.h"

// Whether the outcome shows in which order work-items came by. That order depends on the width.
static bool reveals_order(const Job *job, Value instruction) {
    if (LLVMIsACallInst(instruction)) return !callee_of(instruction); // the driver's services, such as printf
    if (!pointer_of(instruction) || !is_atomic(instruction)) return false;
    if (underlying_object(pointer_of(instruction)) == item_parameter(job, ITEM_COLLECTIVE_SLOT)) return false;
    return !LLVMIsAAtomicRMWInst(instruction) || is_used(instruction) || !is_integer(LLVMTypeOf(instruction)) ||
           LLVMGetAtomicRMWBinOp(instruction) == LLVMAtomicRMWBinOpXchg;
}

static bool may_be_tuned(const Job *job) {
    if (!job->options.optimise || job->options.has_debug_information || job->options.width) return false;
    if (job->waiting.within_regions || job->waiting.across_barriers) return false;
    FOR_EACH_FUNCTION (function, job->module) {
        if (function != job->kernel && !has_annotation(function, ANNOTATION_LANE_BY_LANE)) continue;
        FOR_EACH_INSTRUCTION (instruction, function)
            if (reveals_order(job, instruction)) return false;
    }
    return true;
}

static uint32_t sum_of_widths(Job *job) {
    if (uses_sub_groups(job) || job->runs_in_lock_step) return 0;
    const Packing *packing = &job->packing;
    unsigned length = packing->follows_linear_id ? known_volume(job) : known_length(job, packing->dimension);
    // Compile time matters less in the background.
    unsigned limit = 2 * affordable_width(analyse_divergence(&job->arena, job->kernel, SCOPE_PACKET), job->target);
    if (widening_obstacle(job->module)) limit = 1;
    uint32_t sum = 0;
    for (unsigned width = MAX(1, packing->least_width);
         width <= MIN(limit, WEFT_MAX_WIDTH) && (!length || width < 2 * length); width *= 2)
        sum += width;
    return sum;
}

void offer_choices(Job *job) {
    if (!may_be_tuned(job)) {
        job->choices = (WeftChoices){0};
        return;
    }
    job->choices.widths = sum_of_widths(job);
    FOR_EACH_INSTRUCTION (instruction, job->kernel)
        if (is_division(instruction) && !LLVMIsConstant(operand(instruction, 1)))
            job->choices.traits |= WEFT_TRAIT_IRREGULAR;
}
