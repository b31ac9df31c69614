// In a kernel that is being debugged, inlines the small built-ins that take a pointer, such as vload4 and atomic_add.
// Their code takes the line of the call, so a bad pointer stops the debugger in the kernel's own frame, and not in a
// built-in that has no source.
//
// Requires: the built-ins are linked, and make_entry has run.
// Guarantees: no function that is left unused remains.
#include "compiler/bridge/transforms.h"
#include "compiler/debug/debug.h"
#include "compiler/job/llvm_passes.h"

#include <llvm-c/DebugInfo.h>

enum { MAX_INSTRUCTIONS = 100 };

typedef struct Calls {
    Arena *arena;
    List pending;
} Calls;

static bool is_accessor(Value function) {
    if (!function || !has_annotation(function, ANNOTATION_BUILTIN)) return false;
    FOR_EACH_LINKED (Value, parameter, LLVMGetFirstParam(function), LLVMGetNextParam)
        if (is_pointer(LLVMTypeOf(parameter))) return count_instructions(function) <= MAX_INSTRUCTIONS;
    return false;
}

static void consider(void *context, Value call) {
    Calls *calls = context;
    if (is_accessor(callee_of(call))) list_add(calls->arena, &calls->pending, call);
}

void inline_accessors(Job *job) {
    if (!job->options.is_debugged) return;
    Calls calls = {.arena = &job->arena};
    FOR_EACH_FUNCTION (function, job->module)
        if (LLVMGetSubprogram(function))
            FOR_EACH_INSTRUCTION (instruction, function) consider(&calls, instruction);
    while (calls.pending.count) bridge_inline(list_pop(&calls.pending), consider, &calls);
    remove_unused_functions(job);
}
