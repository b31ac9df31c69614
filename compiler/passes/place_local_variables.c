// Gives the kernel's local variables their places, by the layout whose size the driver was told.
#include "compiler/passes/place_local_variables.h"

#include "compiler/passes/primitive_calls.h"
#include "compiler/program/layout.h"

#include <string.h>

static LLVMValueRef build_local_address(LLVMModuleRef module, LLVMBuilderRef builder, const Slot *slot) {
    LLVMContextRef context = LLVMGetModuleContext(module);
    LLVMValueRef offset = LLVMConstInt(LLVMInt64TypeInContext(context), slot->offset, false);
    LLVMValueRef address = build_pointer_primitive(module, builder, LOCAL_VARIABLE_PRIMITIVE, SPIR_LOCAL, offset);
    unsigned align = LLVMGetEnumAttributeKindForName("align", strlen("align"));
    uint64_t alignment = slot->alignment < WEFT_ALIGNMENT ? slot->alignment : WEFT_ALIGNMENT;
    LLVMAddCallSiteAttribute(address, LLVMAttributeReturnIndex, LLVMCreateEnumAttribute(context, align, alignment));
    return address;
}

void place_local_variables(Job *job) {
    SymbolGraph graph = symbol_graph(job->module);
    Reach reach = symbols_reached(&graph, job->kernel);
    VariableLayout layout = layout_local_variables(&reach);
    move_variables(job->module, &layout, build_local_address);
}
