// Gives each `local` variable of the kernel its offset in the group's local memory. The variable is replaced by a call
// of LOCAL_VARIABLE_PRIMITIVE in the entry block of each function that uses it. The layout is that of program/layout.c,
// from which the driver learned how much local memory to provide.

#include "compiler/job/primitive_calls.h"
#include "compiler/lower/passes.h"
#include "compiler/program/layout.h"

#include <string.h>

static Value build_local_address(Builder b, const Slot *slot) {
    Value address = build_pointer_primitive(b, LOCAL_VARIABLE_PRIMITIVE, SPACE_LOCAL, constant64(b, slot->offset));
    unsigned align = LLVMGetEnumAttributeKindForName("align", strlen("align"));
    LLVMAddCallSiteAttribute(
        address, LLVMAttributeReturnIndex,
        LLVMCreateEnumAttribute(LLVMGetBuilderContext(b), align, MIN(slot->alignment, WEFT_ALIGNMENT)));
    return address;
}

void place_local_variables(Job *job) {
    SymbolGraph graph = symbol_graph(job->module);
    ReachableSymbols reach = reachable_symbols(&graph, job->kernel);
    VariableLayout layout = layout_local_variables(&reach);
    move_variables(job->builder, &layout, build_local_address);
}
