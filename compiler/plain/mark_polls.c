// Tells the driver of each point at which a work-item may be waiting for another, so that it can let the others run.
// Only a read whose result is used counts: a work-item must not stop just before it undoes a failed attempt at a lock.
#include "compiler/analysis/waits.h"
#include "compiler/job/primitives.h"
#include "compiler/plain/plain.h"

typedef enum Effect {
    READS_FOR_RESULT = 1 << 0,
    READS_REGARDLESS = 1 << 1, // a compare-and-swap also writes what it saw to a variable
    FENCES = 1 << 2,
} Effect;

typedef struct Marker {
    Job *job;
    Map effects; // of built-ins
} Marker;

static void mark(Builder b, Value instruction, bool is_fence) {
    position_before(b, instruction);
    build_call_by_name(b, POLL_PRIMITIVE, LLVMVoidTypeInContext(LLVMGetBuilderContext(b)),
                       (Value[]){constant32(b, is_fence)}, 1);
}

void mark_poll(Builder b, Value instruction) { mark(b, instruction, false); }

static unsigned effects_of_builtin(Marker *marker, Value builtin);

static unsigned effects_of(Marker *marker, Value instruction) {
    if (LLVMIsAFenceInst(instruction)) return FENCES;
    if (is_poll(instruction)) {
        marker->job->waiting.watches_others |= looks_beyond_group(instruction);
        return LLVMIsAAtomicCmpXchgInst(instruction) ? READS_REGARDLESS : READS_FOR_RESULT;
    }
    Value callee = callee_of(instruction);
    return callee && !is_own_function(callee) ? effects_of_builtin(marker, callee) : 0;
}

static unsigned effects_of_builtin(Marker *marker, Value builtin) {
    Arena *arena = &marker->job->arena;
    unsigned *effects = map_get(&marker->effects, builtin);
    if (effects) return *effects;
    map_set(arena, &marker->effects, builtin, effects = ALLOCATE(arena, unsigned, 1));
    FOR_EACH_INSTRUCTION (instruction, builtin) *effects |= effects_of(marker, instruction);
    return *effects;
}

static void mark_if_poll(Marker *marker, Value instruction) {
    // Check mode has marked its accesses along with its checks, and its own calls of the driver are no polls.
    if (marker->job->options.is_checked && !callee_of(instruction) && !LLVMIsAFenceInst(instruction)) return;
    unsigned effects = effects_of(marker, instruction);
    bool reads = effects & READS_REGARDLESS || (effects & READS_FOR_RESULT && is_used(instruction));
    if (reads || effects & FENCES) mark(marker->job->builder, instruction, !reads);
}

void mark_polls(Job *job) {
    Marker marker = {.job = job};
    FOR_EACH_FUNCTION (function, job->module)
        if (is_own_function(function))
            FOR_EACH_INSTRUCTION (instruction, function) mark_if_poll(&marker, instruction);
    // This executor does not look for loops. Any of them may wait.
    job->waiting.within_regions = true;
}
