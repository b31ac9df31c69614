// Removes the uses of undefined symbols and of inline assembly that no kernel can execute. To find them, it gives each
// such use a marker symbol in a copy of the module, optimises the copy, and sees which markers are gone. The module
// itself stays unoptimised, so the answer is the same for every build option and for both executors.
#include "compiler/front/prune_unreachable.h"

#include "compiler/base/heap.h"
#include "compiler/front/check_executable.h"
#include "compiler/front/source/assembly.h"
#include "compiler/ir/build.h"
#include "compiler/lower/link_builtins.h"
#include "compiler/lower/retarget.h"
#include "compiler/program/portable.h"

#include <assert.h>
#include <llvm-c/Comdat.h>
#include <llvm-c/DebugInfo.h>
#include <llvm-c/Transforms/PassBuilder.h>
#include <string.h>

// What keeps a module from being executable. Each item is an undefined variable, a call of an undefined function, or an
// assembly statement.
typedef struct Unsupported {
    Value *items;
    size_t count;
} Unsupported;

static bool is_unsupported_call(Value instruction) {
    return is_assembly(instruction) || (callee_of(instruction) && is_undefined(callee_of(instruction)));
}

// A module and its clone give their items in the same order.
static Unsupported find_unsupported(LLVMModuleRef module) {
    Unsupported unsupported = {0};
    FOR_EACH_FUNCTION (function, module)
        FOR_EACH_INSTRUCTION (instruction, function)
            if (is_unsupported_call(instruction)) APPEND(unsupported.items, unsupported.count, instruction);
    FOR_EACH_LINKED (Value, variable, LLVMGetFirstGlobal(module), LLVMGetNextGlobal)
        if (is_undefined(variable)) APPEND(unsupported.items, unsupported.count, variable);
    return unsupported;
}

static const char *marker_name(size_t index) { return heap_format("weft.marker.%zu", index); }

// Gives each item a symbol of its own, which is still in use after optimisation if the item may be reached.
static void add_markers(LLVMModuleRef copy, Unsupported unsupported) {
    for (size_t i = 0; i < unsupported.count; i++) {
        Value item = unsupported.items[i];
        if (LLVMIsAGlobalVariable(item))
            set_name(item, marker_name(i));
        else
            LLVMSetOperand(item, LLVMGetNumOperands(item) - 1,
                           LLVMAddFunction(copy, marker_name(i), LLVMGetCalledFunctionType(item)));
    }
}

static bool is_marker_used(LLVMModuleRef copy, size_t index) {
    Value marker = LLVMGetNamedFunction(copy, marker_name(index));
    if (!marker) marker = LLVMGetNamedGlobal(copy, marker_name(index));
    return marker && is_used(marker);
}

// The optimiser sees which entries of a constant table a loop reads only if it unrolls the loop. The request goes on
// every branch: LLVM reads it from a loop's latch, ignores it elsewhere, and keeps to its own limit on size.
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

// Unrolling takes time, so it is asked for only in the function that holds this instruction, and in that function's
// callers.
static void unroll_around(Value user) {
    if (!LLVMIsAInstruction(user) || has_annotation(function_of(user), ANNOTATION_UNROLLED)) return;
    Value function = function_of(user);
    set_annotation(function, ANNOTATION_UNROLLED, true);
    ask_for_unrolling(function);
    FOR_EACH_USE (use, function) unroll_around(LLVMGetUser(use));
}

// LLVM assumes that a branch on an uninitialised variable never happens, and would drop the code on both its sides. So
// the copy's variables start as zeros.
static void zero_variables(Builder b, Value function) {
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

// Inlines everything into the kernels, including the built-ins, and runs LLVM's -O2 pipeline.
static void optimise(LLVMModuleRef copy) {
    Job job = {.context = LLVMGetModuleContext(copy), .module = copy};
    Builder b = LLVMCreateBuilderInContext(job.context);
    LLVMStripModuleDebugInfo(copy);
    FOR_EACH_FUNCTION (function, copy) {
        if (LLVMIsDeclaration(function)) continue;
        zero_variables(b, function);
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

static void remove_item(Value item) {
    if (LLVMIsAGlobalVariable(item)) {
        LLVMSetInitializer(item, LLVMConstNull(LLVMGlobalGetValueType(item)));
        LLVMSetGlobalConstant(item, true);
        make_internal(item);
    } else {
        erase_call(item, is_used(item) ? LLVMConstNull(LLVMTypeOf(item)) : NULL);
    }
}

void prune_unreachable_uses(LLVMModuleRef module) {
    Unsupported unsupported = find_unsupported(module);
    if (!unsupported.count) return;
    LLVMModuleRef copy = LLVMCloneModule(module);
    Unsupported copied = find_unsupported(copy);
    assert(copied.count == unsupported.count);
    for (size_t i = 0; i < copied.count; i++) {
        unroll_around(copied.items[i]);
        FOR_EACH_USE (use, copied.items[i]) unroll_around(LLVMGetUser(use));
    }
    add_markers(copy, copied);
    optimise(copy);
    for (size_t i = 0; i < unsupported.count; i++)
        if (!is_marker_used(copy, i)) remove_item(unsupported.items[i]);
    LLVMDisposeModule(copy);
}
