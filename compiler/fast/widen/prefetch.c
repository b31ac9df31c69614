// Adds prefetches to loops whose loads jump far in each iteration, by a matrix's row or by the whole global size. The
// hardware's prefetchers do not follow such jumps. The code measures the last step at run time, and prefetches a few
// such steps ahead.
#include "compiler/analysis/induction.h"
#include "compiler/fast/widen/access.h"
#include "compiler/ir/address.h"

enum { CACHE_LINE = 64, SHORTEST_JUMP = 1024, ITERATIONS_AHEAD = 6 };

static bool jumps_far(const Divergence *analysis, Value load) {
    const Block *loop = block_of(&analysis->flow, load)->loop;
    Value pointer = pointer_of(load);
    int64_t step;
    if (!loop || !defines(&analysis->flow, loop, pointer) || space_of(pointer) != SPACE_GLOBAL) return false;
    return !find_constant_step(analysis, loop, pointer, &step) || step >= SHORTEST_JUMP || step <= -SHORTEST_JUMP;
}

void prefetch_lanes(Widener *w, Value first, int64_t stride) {
    for (int64_t offset = 0; offset < stride * w->width; offset += CACHE_LINE)
        build_prefetch(w->b, build_field(w->b, first, offset));
}

void prefetch_ahead(const Access *access) {
    Widener *w = access->w;
    Builder b = w->b;
    if (!jumps_far(w->analysis, access->instruction)) return;
    Type integer = integer_type(b, 64);
    Value pointer = first_of(w, pointer_of(access->instruction)), address = LLVMBuildPtrToInt(b, pointer, integer, "");
    Value last = build_variable(b, integer);
    Value step = LLVMBuildSub(b, address, LLVMBuildLoad2(b, integer, last, ""), "");
    LLVMBuildStore(b, address, last);
    Value ahead =
        build_offset(b, pointer, LLVMBuildMul(b, LLVMBuildFreeze(b, step, ""), constant64(b, ITERATIONS_AHEAD), ""));
    prefetch_lanes(w, ahead, access->size);
}
