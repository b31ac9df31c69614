// Unrolls loops in which each work-item reads along a row of its own, as in a matrix-vector product. Every iteration of
// such a loop is a gather. Once it is unrolled, combine_accesses can join the neighbouring loads, so that each lane
// loads up to 32 bytes at a time and the packet transposes them. Each cache line is then visited seldom, which matters
// most where rows lie a power of two apart and so evict each other:
//
//     for (k = 0; k < n; k++) s += a[x * n + k];          for (k = 0; k + 8 <= n; k += 8) { v = vload8(...); ... }
//
// Requires normal form and a chosen dimension, and keeps that form.
#include "compiler/analysis/induction.h"
#include "compiler/fast/packets/passes.h"
#include "compiler/ir/address.h"
#include "compiler/ir/build.h"
#include "compiler/job/llvm_passes.h"

#include <llvm-c/DebugInfo.h>
#include <stdlib.h>
#include <string.h>

enum { SHORTEST_PIECE = 16, LONGEST_PIECE = 32, MOST_COPIES = 8, LARGEST_LOOP = 60 };

static unsigned copies_for(const Target *target, const Divergence *analysis, const Block *loop) {
    unsigned copies = 1, size = 0;
    if (loop->end != loop->index + 1 || schedule_of(analysis, loop)->carried.count) return 1;
    FOR_EACH_IN_BLOCK (access, loop->label) {
        if (++size > LARGEST_LOOP) return 1;
        if (!LLVMIsALoadInst(access) || space_of(pointer_of(access)) == SPACE_PRIVATE) continue;
        Shape shape = shape_of(analysis, pointer_of(access));
        int64_t step, bytes = bytes_of(accessed_type(access));
        bool has_long_rows = !is_linear(shape) || shape.stride >= LONGEST_PIECE;
        unsigned piece = has_long_rows && target->vector_bits >= 8 * LONGEST_PIECE ? LONGEST_PIECE : SHORTEST_PIECE;
        if ((!is_linear(shape) || shape.stride >= SHORTEST_PIECE) && !is_vector(accessed_type(access)) &&
            find_constant_step(analysis, loop, pointer_of(access), &step) && llabs(step) == bytes && bytes)
            copies = MAX(copies, MIN(MOST_COPIES, piece / (unsigned)bytes));
    }
    return copies;
}

static void ask_for_copies(Job *job, const Block *loop, unsigned copies) {
    const char *name = "llvm.loop.unroll.count";
    LLVMMetadataRef request[] = {LLVMMDStringInContext2(job->context, name, strlen(name)),
                                 LLVMValueAsMetadata(constant32(job->builder, copies))};
    LLVMMetadataRef itself = LLVMTemporaryMDNode(job->context, NULL, 0);
    LLVMMetadataRef fields[] = {itself, LLVMMDNodeInContext2(job->context, request, COUNT_OF(request))};
    LLVMMetadataRef id = LLVMMDNodeInContext2(job->context, fields, COUNT_OF(fields));
    LLVMMetadataReplaceAllUsesWith(itself, id);
    FOR_EACH (Block *, latch, loop->predecessors)
        if (latch != loop->parent)
            set_metadata(LLVMGetBasicBlockTerminator(latch->label), "llvm.loop", LLVMMetadataAsValue(job->context, id));
}

void unroll_row_loops(Job *job) {
    if (!job->options.optimise || requested_width(job) == 1) return;
    const Divergence *analysis = analyse_divergence(&job->arena, job->kernel, SCOPE_PACKET);
    bool unrolls = false;
    FOR_EACH_BLOCK (loop, &analysis->flow) {
        if (!is_header(loop)) continue;
        unsigned copies = copies_for(job->target, analysis, loop);
        ask_for_copies(job, loop, copies);
        unrolls |= copies > 1;
    }
    if (!unrolls) return;
    run_llvm_passes(job, job->kernel, "loop-unroll<O1;runtime;no-peeling>,instcombine<no-verify-fixpoint>,simplifycfg");
    normalise_function(job, job->kernel);
}
