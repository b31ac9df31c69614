// Proves that undefined symbols and assembly are never reached, by optimising a copy of the module and seeing which of
// them are left. The module itself stays unoptimised, so the answer is the same for every build option and executor.
#include "compiler/front/prune_unreachable.h"

#include "compiler/base/heap.h"
#include "compiler/front/check_executable.h"
#include "compiler/front/source/assembly.h"
#include "compiler/ir/build.h"
#include "compiler/lower/link_builtins.h"
#include "compiler/lower/retarget.h"
#include "compiler/program/portable.h"

#include <llvm-c/Comdat.h>
#include <llvm-c/DebugInfo.h>
#include <llvm-c/Transforms/PassBuilder.h>
#include <string.h>

// Each is a call or an undefined variable.
typedef struct Faults {
    Value *items;
    size_t count;
} Faults;

static bool is_faulty_call(Value instruction) {
    return is_assembly(instruction) || (callee_of(instruction) && is_undefined(callee_of(instruction)));
}

// A module and its copy give theirs in the same order.
static Faults find_faults(LLVMModuleRef module) {
    Faults faults = {0};
    FOR_EACH_FUNCTION (function, module)
        FOR_EACH_INSTRUCTION (instruction, function)
            if (is_faulty_call(instruction)) APPEND(faults.items, faults.count, instruction);
    FOR_EACH_LINKED (Value, variable, LLVMGetFirstGlobal(module), LLVMGetNextGlobal)
        if (is_undefined(variable)) APPEND(faults.items, faults.count, variable);
    return faults;
}

static const char *marker_name(size_t fault) { return heap_format("weft.fault.%zu", fault); }

// Gives each fault a symbol of its own, which is still in use after optimisation if the fault may be reached.
static void mark_faults(LLVMModuleRef copy, Faults faults) {
    for (size_t i = 0; i < faults.count; i++) {
        Value fault = faults.items[i];
        if (LLVMIsAGlobalVariable(fault))
            set_name(fault, marker_name(i));
        else
            LLVMSetOperand(fault, LLVMGetNumOperands(fault) - 1,
                           LLVMAddFunction(copy, marker_name(i), LLVMGetCalledFunctionType(fault)));
    }
}

static bool is_marker_used(LLVMModuleRef copy, size_t fault) {
    Value marker = LLVMGetNamedFunction(copy, marker_name(fault));
    if (!marker) marker = LLVMGetNamedGlobal(copy, marker_name(fault));
    return marker && is_used(marker);
}

// A loop over a constant table shows which entries it meets only when it is unrolled. LLVM reads the request from the
// branch that closes a loop, ignores it on any other, and keeps to a limit of size.
static void ask_for_unrolling(Value function) {
    static const char request[] = "llvm.loop.unroll.full";
    LLVMContextRef context = LLVMGetValueContext(function);
    LLVMMetadataRef text = LLVMMDStringInContext2(context, request, strlen(request));
    LLVMMetadataRef parts[] = {LLVMTemporaryMDNode(context, NULL, 0), LLVMMDNodeInContext2(context, &text, 1)};
    LLVMMetadataRef loop = LLVMMDNodeInContext2(context, parts, COUNT_OF(parts));
    LLVMMetadataReplaceAllUsesWith(parts[0], loop); // a loop's node begins with itself
    FOR_EACH_INSTRUCTION (branch, function)
        if (LLVMIsABranchInst(branch)) set_metadata(branch, "llvm.loop", LLVMMetadataAsValue(context, loop));
}

// Unrolling takes time, so it is only for the function that holds the user, and for all that call that function.
static void unroll_around(Value user) {
    const char *done = ANNOTATION_UNROLLED;
    if (!LLVMIsAInstruction(user) || has_annotation(function_of(user), done)) return;
    Value function = function_of(user);
    set_annotation(function, done, true);
    ask_for_unrolling(function);
    FOR_EACH_USE (use, function) unroll_around(LLVMGetUser(use));
}

// LLVM takes a branch on an unset variable never to happen, and would drop the code on both its sides. Here such a
// variable holds zeros.
static void set_variables(Builder b, Value function) {
    LLVMTargetDataRef layout = LLVMGetModuleDataLayout(LLVMGetGlobalParent(function));
    FOR_EACH_INSTRUCTION (at, function) {
        if (call_suffix(at, "llvm.lifetime.")) {
            LLVMInstructionEraseFromParent(at);
        } else if (LLVMIsAAllocaInst(at) && LLVMIsAConstantInt(operand(at, 0))) {
            position_after(b, at);
            Value size = constant64(b, (int64_t)alloca_size(layout, at));
            LLVMBuildMemSet(b, at, constant_of(integer_type(b, 8), 0), size, 1);
        }
    }
}

static void make_internal(Value global) {
    LLVMSetLinkage(global, LLVMInternalLinkage);
    LLVMSetComdat(global, NULL);
}

// Leaves the kernels, with everything inlined, and the variables that they share.
static void optimise(LLVMModuleRef copy) {
    Job job = {.context = LLVMGetModuleContext(copy), .module = copy};
    Builder b = LLVMCreateBuilderInContext(job.context);
    LLVMStripModuleDebugInfo(copy);
    FOR_EACH_FUNCTION (function, copy) {
        if (LLVMIsDeclaration(function)) continue;
        set_variables(b, function);
        if (is_kernel(function))
            LLVMSetLinkage(function, LLVMExternalLinkage);
        else
            make_internal(function);
    }
    FOR_EACH_LINKED (Value, variable, LLVMGetFirstGlobal(copy), LLVMGetNextGlobal)
        if (!LLVMIsDeclaration(variable) && LLVMIsGlobalConstant(variable)) make_internal(variable);
    LLVMDisposeBuilder(b);

    leave_spir(copy);
    link_builtins(&job);
    unsigned noinline = LLVMGetEnumAttributeKindForName("noinline", strlen("noinline"));
    FOR_EACH_FUNCTION (function, copy) {
        if (LLVMIsDeclaration(function)) continue;
        LLVMRemoveEnumAttributeAtIndex(function, LLVMAttributeFunctionIndex, noinline);
        add_attribute(function, "alwaysinline", 0);
    }
    LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
    LLVMConsumeError(LLVMRunPasses(copy, "globaldce,function(sroa,simplifycfg),default<O2>", NULL, options));
    LLVMDisposePassBuilderOptions(options);
}

static void remove_fault(Value fault) {
    if (LLVMIsAGlobalVariable(fault)) {
        LLVMSetInitializer(fault, LLVMConstNull(LLVMGlobalGetValueType(fault)));
        LLVMSetGlobalConstant(fault, true);
        make_internal(fault);
    } else {
        erase_call(fault, is_used(fault) ? LLVMConstNull(LLVMTypeOf(fault)) : NULL);
    }
}

void remove_unreached_faults(LLVMModuleRef module) {
    Faults faults = find_faults(module);
    if (!faults.count) return;
    LLVMModuleRef copy = LLVMCloneModule(module);
    Faults copied = find_faults(copy);
    for (size_t i = 0; i < copied.count; i++) {
        unroll_around(copied.items[i]);
        FOR_EACH_USE (use, copied.items[i]) unroll_around(LLVMGetUser(use));
    }
    mark_faults(copy, copied);
    optimise(copy);
    for (size_t i = 0; i < faults.count; i++)
        if (!is_marker_used(copy, i)) remove_fault(faults.items[i]);
    LLVMDisposeModule(copy);
}
