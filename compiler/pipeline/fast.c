// The fast path's pipeline: the passes, in order, that turn a kernel in portable bitcode into a function that runs
// tiles of work-items on vector lanes. To add a pass, declare it in its folder's passes.h and give it a line in the
// list below.
#include "compiler/fast/bounds/passes.h"
#include "compiler/fast/groups/passes.h"
#include "compiler/fast/packets/passes.h"
#include "compiler/fast/regions/passes.h"
#include "compiler/fast/scalar/passes.h"
#include "compiler/job/llvm_passes.h"
#include "compiler/lower/passes.h"
#include "compiler/pipeline/pipeline.h"

#include "compiler/debug/debug.h"
#include "compiler/lower/link_builtins.h"
#include "compiler/lower/retarget.h"

static void write_report(Job *job) {
    const Packing *packing = &job->packing;
    const ReportCounts *counts = &job->report_counts;
    if (packing->width == 1) {
        (void)fprintf(job->report, "%s: scalar, since %s\n", job->kernel_name, packing->reason);
        return;
    }
    const char *const directions[] = {"x", "y", "z"};
    (void)fprintf(
        job->report,
        "%s: width %u along %s; gathers %u, scatters %u, tested at run time %u, lane by lane %u; regions %u%s%s%s\n",
        job->kernel_name, packing->width, packing->follows_linear_id ? "the linear id" : directions[packing->dimension],
        counts->gathers, counts->scatters, counts->tested, counts->lane_by_lane, job->regions.count,
        job->runs_in_lock_step ? "; in lock step" : "", job->waiting.within_regions ? "; may yield" : "",
        packing->is_narrowed ? "; narrowed, to save compile time" : "");
}

const Pass fast_pipeline[] = {
    // Lower OpenCL C, and inline everything into one function for a single work-item.
    PASS(save_sources),
    PASS(keep_line_tables),
    PASS(hide_kernel_stubs),
    PASS(detach_subprograms),
    PASS(replace_block_addresses),
    PASS(retarget),
    PASS(zero_private_variables),
    PASS(saturate_casts),
    PASS(mark_lock_step),
    PASS(link_builtins),
    PASS(separate_merged_loops),
    PASS(converge_loops),
    PASS(mark_variables),
    PASS(lower_printf),
    PASS(place_program_variables),
    PASS(place_local_variables),
    PASS(dispatch_gotos),
    PASS(promote_variables),
    PASS(guard_division),
    PASS(make_item_function),
    PASS(inline_calls),
    PASS(mark_iteration_starts),
    PASS(confine_sub_groups),
    PASS(lower_work_item_queries),
    PASS(check_bounds),
    // Optimise that function as scalar code.
    PASS(simplify),
    PASS(fuse_local_additions),
    PASS(expand_memory_calls),
    PASS(tag_aliases),
    PASS(optimise_loops),
    PASS(split_vectors),
    PASS(settle_float_arithmetic),
    PASS(mark_inputs),
    PASS(join_single_item_groups),
    PASS(fix_constant_inputs),
    PASS(version_loops),
    PASS(branch_on_bounds),
    // Decide how work-items lie on lanes.
    PASS(normalise),
    PASS(bound_item_cost),
    PASS(infer_lock_step),
    PASS(plan_waits),
    PASS(serialise_retry_loops),
    PASS(merge_lane_calls),
    PASS(split_induction_variables),
    PASS(choose_dimension),
    PASS(choose_loop_lanes),
    PASS(serialise_sparse_loops),
    PASS(unroll_row_loops),
    PASS(combine_accesses),
    PASS(choose_width),
    PASS(offer_choices),
    PASS(prefetch_tiles),
    PASS(place_private_variables),
    // Cut the function at its barriers, and vectorise each region.
    PASS(add_barriers_at_joins),
    PASS(split_regions),
    PASS(add_yield_points),
    PASS(limit_packet_loops),
    PASS(unroll_and_jam),
    PASS(run_by_quotient),
    PASS(assume_strides),
    PASS(widen_regions),
    // Put loops over packets around the regions, and ready the result for the back end.
    PASS(lower_for_target),
    PASS(make_group_function),
    PASS(lower_yields),
    PASS(clean_up),
    PASS(vectorise_loops),
    PASS(order_shared_accesses),
    PASS(make_stoppable),
    PASS(promote_halves),
    PASS(expand_half_conversions),
    PASS(cut_long_blocks),
    PASS(lower_masks),
    PASS(rewrite_for_target),
    PASS(call_bounds_services),
    PASS(attach_subprograms),
    PASS(write_report),
    {NULL, NULL},
};
