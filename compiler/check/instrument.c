// The pass that prepares a kernel for check mode. It adds calls to the driver at each memory access, division, fence
// and barrier of the program's own functions, and builds the tables that describe them:
//
//     a[i] = n / d;    ->    divide(site 0, d == 0);
//                            value = n / d;
//                            *access(site 1, provenance of a, &a[i], 4, &value) = value;
//
// Built-ins that take a pointer, such as vload4, are inlined first. Their accesses are then checked like any other, and
// take the line of the call. check.h lists the files that add the other checks.
//
// Requires: the built-ins are linked, and variables and calls of printf are still as the source has them.
// Guarantees: job->check_tables is set. Debug information is removed, unless the kernel is being debugged too.
#include "compiler/bridge/transforms.h"
#include "compiler/check/check.h"
#include "compiler/job/llvm_passes.h"

#include <assert.h>
#include <llvm-c/DebugInfo.h>
#include <string.h>

typedef struct Inlining {
    Instrumenter *in;
    List pending;
} Inlining;

// Whether a built-in must be inlined to expose its accesses. Reading an image cannot go wrong. A write is checked by
// its coordinates, so only write_image* itself is inlined, which leaves a call that has them as arguments.
static bool accesses_memory(Value builtin) {
    const char *name = name_of(builtin);
    if (strstr(name, "ocl_image") || strstr(name, IMAGE_FUNCTION_PREFIX)) return strstr(name, "write_image");
    FOR_EACH_LINKED (Value, parameter, LLVMGetFirstParam(builtin), LLVMGetNextParam)
        if (is_pointer(LLVMTypeOf(parameter))) return true;
    return false;
}

static void consider_inlining(void *context, Value call) {
    Inlining *inlining = context;
    Value callee = callee_of(call);
    if (callee && has_annotation(callee, ANNOTATION_BUILTIN) && accesses_memory(callee) &&
        !may_wait(inlining->in, callee))
        list_add(&inlining->in->job->arena, &inlining->pending, call);
}

static void expose_accesses(Instrumenter *in, Value function) {
    // Promote simple variables, which need no checks. Unlike SROA, mem2reg keeps every access that could be out of
    // bounds.
    if (!in->job->options.is_debugged) run_llvm_passes(in->job, function, "mem2reg");
    Inlining inlining = {.in = in};
    FOR_EACH_INSTRUCTION (instruction, function) {
        if (LLVMIsAMemIntrinsic(instruction)) set_annotation(instruction, ANNOTATION_STRUCTURE, true);
        consider_inlining(&inlining, instruction);
    }
    while (inlining.pending.count) bridge_inline(list_pop(&inlining.pending), consider_inlining, &inlining);
    FOR_EACH_INSTRUCTION (instruction, function) mark_components(instruction);
}

static void check_division(Instrumenter *in, Value division) {
    Builder b = in->b;
    position_before(b, division);
    Value zeros = LLVMBuildIsNull(b, operand(division, 1), "");
    if (LLVMIsNull(zeros)) return;
    Value bits = LLVMBuildBitCast(b, zeros, integer_type(b, length_of(LLVMTypeOf(zeros))), "");
    allow_stop_after(in, CHECK_SERVICE(b, divide, in->void_type, add_site(in, division, (WeftSite){0}),
                                       LLVMBuildZExt(b, bits, integer_type(b, 32), "")));
}

static void report_fences(Instrumenter *in, Value function) {
    FOR_EACH_INSTRUCTION (instruction, function) {
        if (!LLVMIsAFenceInst(instruction)) continue;
        position_before(in->b, instruction);
        CHECK_SERVICE(in->b, fence, in->void_type, constant32(in->b, !LLVMIsAtomicSingleThread(instruction)));
    }
}

// Traps after the call if the driver has asked for that. The trap is in the kernel's own code, so that a debugger shows
// the faulty line and its variables.
static void add_stop(Instrumenter *in, Value call) {
    Builder b = in->b;
    Label before = LLVMGetInstructionParent(call), after = bridge_split_block(LLVMGetNextInstruction(call));
    LLVMInstructionEraseFromParent(LLVMGetBasicBlockTerminator(before));
    LLVMPositionBuilderAtEnd(b, before);
    LLVMSetCurrentDebugLocation2(b, LLVMInstructionGetDebugLoc(call));
    Label stop = add_label(b, "");
    Value flag = build_field(b, build_item_pointer(b), offsetof(WeftItem, must_stop));
    LLVMBuildCondBr(b, LLVMBuildIsNull(b, build_load(b, in->word, flag, 1), ""), after, stop);
    LLVMPositionBuilderAtEnd(b, stop);
    build_intrinsic_call(b, "llvm.debugtrap", in->void_type, NULL, 0);
    build_store(b, constant64(b, 0), flag, 1);
    LLVMBuildBr(b, after);
}

static void add_checks(Instrumenter *in, Value function) {
    // List the instructions first, so that the code that is added is not checked in turn.
    List instructions = {0};
    FOR_EACH_INSTRUCTION (instruction, function) list_add(&in->job->arena, &instructions, instruction);
    track_taint(in, &instructions);
    FOR_EACH (Value, instruction, instructions) {
        if (is_division(instruction)) check_division(in, instruction);
        pass_on_provenance(in, instruction);
        check_wait(in, instruction);
        check_accesses(in, instruction);
    }
}

void instrument(Job *job) {
    if (!job->options.is_checked) return;
    assert(job->options.is_plain && !job->check_tables);
    Builder b = job->builder;
    Instrumenter in = {
        .job = job, .b = b, .word = integer_type(b, 64), .void_type = LLVMVoidTypeInContext(job->context)};
    List functions = {0};
    FOR_EACH_FUNCTION (function, job->module)
        if (is_own_function(function)) list_add(&job->arena, &functions, function);
    FOR_EACH (Value, function, functions) expose_accesses(&in, function);
    find_variable_names(&in);
    list_objects(&in);
    FOR_EACH (Value, function, functions) add_checks(&in, function);
    FOR_EACH_FUNCTION (function, job->module) report_fences(&in, function);
    job->check_tables = build_tables(&in);
    if (job->options.is_debugged) {
        FOR_EACH (Value, call, in.stops) add_stop(&in, call);
        return;
    }
    // The tables have all that reports need, and code without debug information can be cached.
    LLVMStripModuleDebugInfo(job->module);
    job->options.has_debug_information = false;
}
