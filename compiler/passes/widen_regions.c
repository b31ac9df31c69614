// Replaces each region's function by one that runs a packet.
#include "compiler/passes/passes.h"
#include "compiler/passes/region.h"
#include "compiler/vectorise/widen.h"

void widen_regions(Job *job) {
    if (job->packing.width == 1) return;
    FOR_EACH (Region *, region, job->regions) {
        Value scalar = region->function;
        region->function = widen_function(job, scalar, job->packing.width);
        LLVMDeleteFunction(scalar);
    }
}
