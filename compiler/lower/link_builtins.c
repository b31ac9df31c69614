// Copies the bodies of built-in functions from the packed library into a kernel's module. Each new body appends the
// declarations that it needs in turn, so the module's own list of functions serves as the work list.
#include "compiler/lower/link_builtins.h"

#include "compiler/base/heap.h"
#include "compiler/bridge/value_mapping.h"
#include "compiler/ir/ir.h"
#include "compiler/library/library.h"
#include "compiler/library/mangled_name.h"
#include "compiler/program/portable.h"

#include <string.h>

enum { OPEN_PIECES = 16 };

static void rename_own(Value global) { set_name(global, heap_format("%s.own", name_of(global))); }

// A program may define its own overload of a built-in. The library must go on calling the library's.
static void rename_if_shadowing(Value function) {
    if (library_defines(name_of(function))) rename_own(function);
}

// Gives a declaration the name of the built-in that it stands for, even if the program has taken that name.
static void bind_to_builtin(LLVMModuleRef module, Value declaration) {
    const char *name = builtin_symbol(declaration);
    if (strcmp(name, name_of(declaration)) == 0) return;
    Value holder = LLVMGetNamedFunction(module, name);
    if (holder && LLVMIsDeclaration(holder)) {
        LLVMReplaceAllUsesWith(declaration, holder);
        LLVMDeleteFunction(declaration);
        return;
    }
    if (!holder) holder = LLVMGetNamedGlobal(module, name);
    if (holder) rename_own(holder);
    set_name(declaration, name);
}

static bool allows_approximation(Value call) {
    return LLVMCanValueUseFastMathFlags(call) && (LLVMGetFastMathFlags(call) & LLVMFastMathApproxFunc);
}

static void relax_calls(LLVMModuleRef module, Value function) {
    char name[MANGLED_NAME_LIMIT];
    if (!mangled_name_add_prefix(name, "relaxed_", name_of(function)) || !library_defines(name)) return;
    FOR_EACH_USE (use, function) {
        Value call = LLVMGetUser(use);
        if (!LLVMIsACallInst(call) || !allows_approximation(call)) continue;
        Value relaxed = LLVMGetNamedFunction(module, name);
        if (!relaxed) relaxed = LLVMAddFunction(module, name, LLVMGlobalGetValueType(function));
        LLVMSetOperand(call, LLVMGetNumOperands(call) - 1, relaxed);
    }
}

// The library is stored in pieces, and functions that call each other share one. So the latest few pieces stay open.
typedef struct Linker {
    Job *job;
    LLVMModuleRef pieces[OPEN_PIECES];
    unsigned opened;
} Linker;

static Value definition_in(LLVMModuleRef piece, const char *name) {
    if (!piece) return NULL;
    Value global = LLVMGetNamedFunction(piece, name);
    if (!global) global = LLVMGetNamedGlobal(piece, name);
    return global && !LLVMIsDeclaration(global) ? global : NULL;
}

static Value find_definition(Linker *linker, const char *name) {
    for (unsigned i = 0; i < OPEN_PIECES; i++) {
        Value definition = definition_in(linker->pieces[i], name);
        if (definition) return definition;
    }
    LLVMModuleRef piece = library_load(linker->job->context, name);
    if (!piece) return NULL;
    LLVMModuleRef *slot = &linker->pieces[linker->opened++ % OPEN_PIECES];
    if (*slot) LLVMDisposeModule(*slot);
    *slot = piece;
    return definition_in(piece, name);
}

// Returns what stands in the global's place afterwards.
static Value define(Linker *linker, Value global) {
    if (!LLVMIsDeclaration(global) || !is_used(global)) return global;
    Value source = find_definition(linker, name_of(global));
    Value definition = source ? bridge_move_definition(linker->job->module, source) : NULL;
    if (!definition) return global;
    LLVMSetLinkage(definition, LLVMInternalLinkage);
    return definition;
}

void link_builtins(Job *job) {
    FOR_EACH_FUNCTION (function, job->module)
        if (LLVMIsDeclaration(function)) bind_to_builtin(job->module, function);
    for (Value function = LLVMGetFirstFunction(job->module); function; function = LLVMGetNextFunction(function))
        if (LLVMIsDeclaration(function))
            relax_calls(job->module, function);
        else
            rename_if_shadowing(function);

    Linker linker = {.job = job};
    for (Value function = LLVMGetFirstFunction(job->module); function; function = LLVMGetNextFunction(function))
        function = define(&linker, function);
    for (Value table = LLVMGetFirstGlobal(job->module); table; table = LLVMGetNextGlobal(table)) define(&linker, table);
    for (unsigned i = 0; i < OPEN_PIECES; i++)
        if (linker.pieces[i]) LLVMDisposeModule(linker.pieces[i]);
}
