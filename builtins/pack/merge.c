// Merges the units of the built-in library into one module. It renames their private functions and tables so that they
// cannot clash, and fails if a function is defined twice, or is called and never defined.
#include "builtins/pack/pack.h"

#include "compiler/bridge/value_mapping.h"
#include "compiler/library/mangled_name.h"
#include "compiler/lower/link_builtins.h"
#include "contracts/library_format.h"

#include <err.h>
#include <llvm-c/Analysis.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// A function of up to this many instructions is inlined into the library's other functions. That costs less than
// looking it up whenever a kernel is compiled.
enum { TINY_FUNCTION = 8 };

static bool has_prefix(const char *text, const char *prefix) { return strncmp(text, prefix, strlen(prefix)) == 0; }

// A built-in's name begins with an underscore, being either mangled or reserved. Any other name gets a prefix that
// hides it from kernels. A static one also gets the unit's number, which hides it from other units.
static void hide_if_private(Value global, unsigned unit_number) {
    const char *name = name_of(global);
    char hidden[MANGLED_NAME_LIMIT];
    if (LLVMGetLinkage(global) == LLVMInternalLinkage || LLVMGetLinkage(global) == LLVMPrivateLinkage)
        snprintf(hidden, sizeof hidden, LIBRARY_PRIVATE_PREFIX "%s.%u", name, unit_number);
    else if (!has_prefix(name, "_") && !has_prefix(name, "llvm."))
        snprintf(hidden, sizeof hidden, LIBRARY_PRIVATE_PREFIX "%s", name);
    else
        return;
    set_name(global, hidden);
}

void merge_unit(LLVMModuleRef library, LLVMModuleRef unit, unsigned number) {
    FOR_EACH_FUNCTION (function, unit) hide_if_private(function, number);
    FOR_EACH_TABLE (table, unit) hide_if_private(table, number);
    FOR_EACH_FUNCTION (function, unit) {
        if (LLVMIsDeclaration(function)) continue;
        if (defines_function(library, name_of(function))) errx(EXIT_FAILURE, "%s is defined twice", name_of(function));
        bridge_move_definition(library, function);
    }
    FOR_EACH_TABLE (table, unit) {
        if (!LLVMIsDeclaration(table)) bridge_move_definition(library, table);
    }
    LLVMDisposeModule(unit);
}

static void check_complete(LLVMModuleRef library) {
    bool complete = true;
    FOR_EACH_FUNCTION (function, library) {
        const char *name = name_of(function);
        if (!LLVMIsDeclaration(function) || has_prefix(name, "llvm.") || has_prefix(name, PRIMITIVE_PREFIX)) continue;
        warnx("%s is called but not defined", name);
        complete = false;
    }
    if (!complete) exit(EXIT_FAILURE);
    LLVMVerifyModule(library, LLVMAbortProcessAction, NULL);
}

void finish_library(LLVMModuleRef library) {
    FOR_EACH_FUNCTION (function, library) {
        if (LLVMIsDeclaration(function)) continue;
        set_annotation(function, ANNOTATION_BUILTIN, true);
        if (is_used(function) && count_instructions(function) <= TINY_FUNCTION && !get_attribute(function, "noinline"))
            add_attribute(function, "alwaysinline", 0);
    }
    run_passes(library, "always-inline,globaldce");
    check_complete(library);
}
