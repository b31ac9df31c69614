// Calls the vectoriser (fast/widen/) on each region, and so replaces a function for one work-item by a function for a
// packet.
//
// The last packet of a row may be partly empty. The pass wraps the region in `if (lane < lanes_left)` for that, and the
// vectoriser treats this test like any other branch.
//
// Requires regions in normal form. Guarantees that each region takes the ids of its first lane, and runs a whole
// packet.

#include "compiler/fast/regions/passes.h"
#include "compiler/fast/regions/region.h"
#include "compiler/fast/widen/widen.h"
#include "compiler/job/llvm_passes.h"

static void guard_tail(Job *job, const Region *region, Value function) {
    Builder b = job->builder;
    Label body = make_new_entry(b, function);
    Value lane = LLVMBuildTrunc(b, LLVMGetParam(function, ITEM_LANE), integer_type(b, 32), "");
    Value left = LLVMBuildTrunc(b, LLVMGetParam(function, ITEM_LANES_LEFT), integer_type(b, 32), "");
    Label spare = add_label(b, "spare");
    LLVMBuildCondBr(b, LLVMBuildICmp(b, LLVMIntSLT, lane, left, "is_real"), body, spare);
    LLVMPositionBuilderAtEnd(b, spare);
    LLVMBuildRetVoid(b);
    // Merge the test with the kernel's own bounds check. The vectoriser copies the code behind each such test.
    if (job->regions.count == 1 && !region->yields)
        run_llvm_passes(job, function, "mergereturn,simplifycfg<bonus-inst-threshold=8>");
    normalise_function(job, function);
}

static Value widen_region(Job *job, const Region *region, Value scalar) {
    if (job->packing.has_tail) guard_tail(job, region, scalar);
    Value wide = widen_function(job, scalar, job->packing.width);
    LLVMDeleteFunction(scalar);
    return wide;
}

void widen_regions(Job *job) {
    if (job->packing.width == 1) return;
    FOR_EACH (Region *, region, job->regions) {
        region->function = widen_region(job, region, region->function);
        ReportCounts counts = job->report_counts;
        if (region->jammed) region->jammed = widen_region(job, region, region->jammed);
        job->report_counts = counts;
    }
}
