// The steps of importing SPIR-V or SPIR. The Khronos translator turns SPIR-V into the bitcode of an older LLVM, which
// is what SPIR is already. LLVM reads that, and this file then makes the module follow the conventions of Clang's
// output.
#include "compiler/front/spirv/import.h"

#include "compiler/base/heap.h"
#include "compiler/bridge/value_mapping.h"
#include "compiler/front/spirv/builtin_calls.h"
#include "compiler/front/spirv/kernels.h"
#include "compiler/front/spirv/spirv_rewrite.h"
#include "compiler/front/spirv/translator.h"
#include "compiler/ir/build.h"
#include "compiler/lower/retarget.h"
#include "compiler/program/describe.h"
#include "compiler/program/portable.h"

#include <llvm-c/DebugInfo.h>
#include <string.h>

// The data layout that Clang uses for spir64.
#define SPIR64_LAYOUT "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-G1"

static bool is_for_this_device(const SpirvModule *module, FILE *log) {
    FOR_EACH_SPIRV (at, module)
        if (at->opcode == SpvOpMemoryModel && spirv_word(at, 1) == SpvAddressingModelPhysical64 &&
            spirv_word(at, 2) == SpvMemoryModelOpenCL)
            return true;
    (void)fputs("error: the SPIR-V module is not for a 64-bit OpenCL device: it lacks "
                "\"OpMemoryModel Physical64 OpenCL\"\n",
                log);
    return false;
}

// The validator is asked only after a failure, because many modules that work break one of its rules.
static ByteSpan translate_spirv(const CompilerRequest *request, Rewritten *rewritten, FILE *log) {
    SpirvModule module;
    if (!spirv_read(request->inputs[0], &module, log) || !is_for_this_device(&module, log)) return (ByteSpan){0};
    const char *error = NULL;
    *rewritten = spirv_rewrite(&module, request->constants, request->constant_count);
    ByteSpan bitcode = run_translator(request->translator, rewritten->module, &error);
    if (bitcode.data) return bitcode;
    bool is_invalid = spirv_report_invalid(request->inputs[0], log);
    (void)fprintf(log, "%s: %s could not translate the module: %s\n", is_invalid ? "note" : "error",
                  request->translator, error);
    return bitcode;
}

// LLVM's linker drops a link-once definition that nothing uses yet, though a later object may need it.
static void keep_for_linking(Value global) {
    if (LLVMGetLinkage(global) == LLVMLinkOnceODRLinkage) LLVMSetLinkage(global, LLVMWeakODRLinkage);
}

static void tidy_variables(LLVMModuleRef module) {
    FOR_EACH_LINKED (Value, variable, LLVMGetFirstGlobal(module), LLVMGetNextGlobal) {
        // Layouts are ordered by name. LLVM makes each one unique.
        if (!*name_of(variable)) set_name(variable, "unnamed");
        keep_for_linking(variable);
        if (LLVMGetLinkage(variable) == LLVMAppendingLinkage) LLVMDeleteGlobal(variable);
    }
}

// The translator makes temporaries where it needs them, which may be in a loop.
static void hoist_variable(Builder b, Value variable) {
    Value first = first_instruction(function_of(variable));
    if (variable == first || !LLVMIsConstant(operand(variable, 0))) return;
    LLVMInstructionRemoveFromParent(variable);
    LLVMPositionBuilderBefore(b, first);
    LLVMInsertIntoBuilder(b, variable);
}

// As in OpenCL C, a shift uses only the low bits of its count. LLVM's would give poison.
static void mask_shift_count(Builder b, Value shift) {
    Type type = LLVMTypeOf(shift);
    if (!is_power_of_two(element_bits(type))) return;
    position_before(b, shift);
    LLVMSetOperand(shift, 1, LLVMBuildAnd(b, operand(shift, 1), constant_of(type, element_bits(type) - 1), ""));
}

// Pointers of different types may alias, as in source.
static void tidy_function(Builder b, Value function, LLVMFastMathFlags permissions) {
    keep_for_linking(function);
    FOR_EACH_INSTRUCTION (at, function) {
        LLVMOpcode opcode = opcode_of(at);
        if (opcode == LLVMShl || opcode == LLVMLShr || opcode == LLVMAShr) mask_shift_count(b, at);
        if (opcode == LLVMAlloca) hoist_variable(b, at);
        set_metadata(at, "tbaa", NULL);
        set_metadata(at, "tbaa.struct", NULL);
        if (LLVMCanValueUseFastMathFlags(at)) LLVMSetFastMathFlags(at, LLVMGetFastMathFlags(at) | permissions);
    }
}

// What Clang does about these options when it compiles source.
static void apply_options(Builder b, LLVMModuleRef module, unsigned effects) {
    FOR_EACH_FUNCTION (function, module) {
        tidy_function(b, function,
                      effects & EFFECT_FAST_MATHS         ? LLVMFastMathAll
                      : effects & EFFECT_FREE_CONTRACTION ? LLVMFastMathAllowContract
                                                          : LLVMFastMathNone);
        if (is_kernel(function) && (effects & EFFECT_UNIFORM_GROUPS))
            LLVMAddTargetDependentFunctionAttr(function, ATTRIBUTE_UNIFORM_GROUPS, "true");
    }
    record_effects(module, effects & ~EFFECT_DEBUG_INFORMATION);
}

LLVMModuleRef import_module(const CompilerRequest *request, const BuildOptions *options, FILE *log) {
    Rewritten rewritten = {0};
    ByteSpan bitcode = request->form == FORM_SPIRV ? translate_spirv(request, &rewritten, log) : request->inputs[0];
    LLVMModuleRef module = bitcode.data ? read_portable(open_context(log), bitcode, log) : NULL;
    if (!module) return NULL;
    LLVMSetDataLayout(module, SPIR64_LAYOUT);
    LLVMStripModuleDebugInfo(module);
    // Newer translators have opaque types of their own.
    bridge_retype(module, handle_as_pointer);
    tidy_variables(module);
    Builder b = LLVMCreateBuilderInContext(LLVMGetModuleContext(module));
    bind_builtin_calls(b, module);
    reshape_kernels(b, module);
    for (size_t i = 0; i < rewritten.requirement_count; i++) {
        Value kernel = LLVMGetNamedFunction(module, rewritten.requirements[i].kernel);
        if (kernel) require_sub_group_count(kernel, rewritten.requirements[i].count);
    }
    apply_options(b, module, options->effects);
    return module;
}

CompilerStatus inspect_spirv(const CompilerRequest *request, CompilerReply *reply, FILE *log) {
    SpirvModule module;
    if (!spirv_read(request->inputs[0], &module, log)) return COMPILER_FAILED;
    spirv_list_constants(&module, reply);
    return COMPILER_OK;
}
