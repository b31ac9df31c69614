// Replaces each region's function by one that runs a packet. A row's last packet may have lanes to spare: a test at
// the top turns them off, and the vectoriser treats it as it does any other.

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
    // Joined with the kernel's own test of its bounds, it needs no third copy of the code.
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
