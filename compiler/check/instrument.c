// Adds the checks to the program's own functions. Built-ins that reach the program's memory are inlined first, so
// their accesses are checked like any other and take the line of the call.
#include "compiler/bridge/transforms.h"
#include "compiler/check/check.h"
#include "compiler/job/llvm_passes.h"

#include <llvm-c/DebugInfo.h>
#include <string.h>

typedef struct Inlining {
    Instrumenter *in;
    List pending;
} Inlining;

// Reads of images cannot go wrong, and a write is checked by its coordinates, which its thin overload works out.
static bool takes_memory(Value builtin) {
    const char *name = name_of(builtin);
    if (strstr(name, "ocl_image") || strstr(name, "__image_")) return strstr(name, "write_image");
    FOR_EACH_LINKED (Value, parameter, LLVMGetFirstParam(builtin), LLVMGetNextParam)
        if (is_pointer(LLVMTypeOf(parameter))) return true;
    return false;
}

static void consider_inlining(void *listener, Value call) {
    Inlining *inlining = listener;
    Value callee = callee_of(call);
    if (callee && has_annotation(callee, ANNOTATION_BUILTIN) && takes_memory(callee) && !may_wait(inlining->in, callee))
        list_add(&inlining->in->job->arena, &inlining->pending, call);
}

static void expose_accesses(Instrumenter *in, Value function) {
    // Unlike SROA, this leaves every access that could be out of bounds.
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
    allow_stop_after(in, CHECK_SERVICE(b, divide, in->nothing, add_site(in, division, (WeftSite){0}),
                                       LLVMBuildZExt(b, bits, integer_type(b, 32), "")));
}

static void note_fences(Instrumenter *in, Value function) {
    FOR_EACH_INSTRUCTION (instruction, function) {
        if (!LLVMIsAFenceInst(instruction)) continue;
        position_before(in->b, instruction);
        CHECK_SERVICE(in->b, fence, in->nothing, constant32(in->b, !LLVMIsAtomicSingleThread(instruction)));
    }
}

// The trap is in the kernel's own code, so that a debugger shows the faulty line and its variables.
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
    build_intrinsic_call(b, "llvm.debugtrap", in->nothing, NULL, 0);
    build_store(b, constant64(b, 0), flag, 1);
    LLVMBuildBr(b, after);
}

static void add_checks(Instrumenter *in, Value function) {
    // The checks' own code must not be checked.
    List instructions = {0};
    FOR_EACH_INSTRUCTION (instruction, function) list_add(&in->job->arena, &instructions, instruction);
    trace_blame(in, &instructions);
    FOR_EACH (Value, instruction, instructions) {
        if (is_division(instruction)) check_division(in, instruction);
        pass_on_origins(in, instruction);
        announce_meeting(in, instruction);
        check_accesses(in, instruction);
    }
}

void instrument(Job *job) {
    if (!job->options.is_checked) return;
    Builder b = job->builder;
    Instrumenter in = {.job = job, .b = b, .word = integer_type(b, 64), .nothing = LLVMVoidTypeInContext(job->context)};
    List functions = {0};
    FOR_EACH_FUNCTION (function, job->module)
        if (is_own_function(function)) list_add(&job->arena, &functions, function);
    FOR_EACH (Value, function, functions) expose_accesses(&in, function);
    find_variable_names(&in);
    list_objects(&in);
    FOR_EACH (Value, function, functions) add_checks(&in, function);
    FOR_EACH_FUNCTION (function, job->module) note_fences(&in, function);
    job->check_tables = build_tables(&in);
    if (job->options.is_debugged) {
        FOR_EACH (Value, call, in.stops) add_stop(&in, call);
        return;
    }
    // The tables have all that reports need, and code without debug information can be cached.
    LLVMStripModuleDebugInfo(job->module);
    job->options.has_debug_information = false;
}
