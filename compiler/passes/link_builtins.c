// Gives bodies to a module's declarations. A new body appends the declarations that it needs, so the module's own
// lists serve as the work list.
#include "compiler/passes/link_builtins.h"

#include "compiler/bridge/surgery.h"
#include "compiler/library.h"
#include "compiler/mangled_name.h"

#include <string.h>

enum { OPEN_PIECES = 16 };

// A program may define its own overload of a built-in. The library must go on calling the library's.
static void rename_if_shadowing(LLVMValueRef function) {
    size_t length;
    const char *name = LLVMGetValueName2(function, &length);
    if (!library_defines(name, length)) return;
    char own_name[MANGLED_NAME_LIMIT + sizeof ".own"];
    LLVMSetValueName2(function, own_name, snprintf(own_name, sizeof own_name, "%s.own", name));
}

static bool allows_approximation(LLVMValueRef call) {
    return LLVMCanValueUseFastMathFlags(call) && (LLVMGetFastMathFlags(call) & LLVMFastMathApproxFunc);
}

static void relax_calls(LLVMModuleRef module, LLVMValueRef function) {
    size_t length;
    char name[MANGLED_NAME_LIMIT];
    if (!mangled_name_add_prefix(name, "relaxed_", LLVMGetValueName2(function, &length)) ||
        !library_defines(name, strlen(name)))
        return;
    for (LLVMUseRef use = LLVMGetFirstUse(function), next; use; use = next) {
        next = LLVMGetNextUse(use);
        LLVMValueRef call = LLVMGetUser(use);
        if (!LLVMIsACallInst(call) || !allows_approximation(call)) continue;
        LLVMValueRef relaxed = LLVMGetNamedFunction(module, name);
        if (!relaxed) relaxed = LLVMAddFunction(module, name, LLVMGlobalGetValueType(function));
        LLVMSetOperand(call, LLVMGetNumOperands(call) - 1, relaxed);
    }
}

// Functions that work together lie in the same piece, so the latest few stay open.
typedef struct Linker {
    Job *job;
    LLVMModuleRef pieces[OPEN_PIECES];
    unsigned opened;
} Linker;

static LLVMValueRef definition_in(LLVMModuleRef piece, const char *name) {
    if (!piece) return NULL;
    LLVMValueRef global = LLVMGetNamedFunction(piece, name);
    if (!global) global = LLVMGetNamedGlobal(piece, name);
    return global && !LLVMIsDeclaration(global) ? global : NULL;
}

static LLVMValueRef find_definition(Linker *linker, const char *name, size_t length) {
    for (unsigned i = 0; i < OPEN_PIECES; i++) {
        LLVMValueRef definition = definition_in(linker->pieces[i], name);
        if (definition) return definition;
    }
    LLVMModuleRef piece = library_load(linker->job->context, name, length);
    if (!piece) return NULL;
    LLVMModuleRef *slot = &linker->pieces[linker->opened++ % OPEN_PIECES];
    if (*slot) LLVMDisposeModule(*slot);
    *slot = piece;
    return definition_in(piece, name);
}

// Returns what stands in the global's place afterwards.
static LLVMValueRef define(Linker *linker, LLVMValueRef global) {
    if (!LLVMIsDeclaration(global) || !LLVMGetFirstUse(global)) return global;
    size_t length;
    const char *name = LLVMGetValueName2(global, &length);
    LLVMValueRef source = find_definition(linker, name, length);
    LLVMValueRef definition = source ? bridge_transplant(linker->job->module, source) : NULL;
    if (!definition) return global;
    LLVMSetLinkage(definition, LLVMInternalLinkage);
    return definition;
}

void link_builtins(Job *job) {
    for (LLVMValueRef function = LLVMGetFirstFunction(job->module); function; function = LLVMGetNextFunction(function))
        if (LLVMIsDeclaration(function))
            relax_calls(job->module, function);
        else
            rename_if_shadowing(function);

    Linker linker = {.job = job};
    for (LLVMValueRef function = LLVMGetFirstFunction(job->module); function; function = LLVMGetNextFunction(function))
        function = define(&linker, function);
    for (LLVMValueRef table = LLVMGetFirstGlobal(job->module); table; table = LLVMGetNextGlobal(table))
        define(&linker, table);
    for (unsigned i = 0; i < OPEN_PIECES; i++)
        if (linker.pieces[i]) LLVMDisposeModule(linker.pieces[i]);
}
