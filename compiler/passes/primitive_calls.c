// Calls of the primitives that find things outside a kernel's code.
#include "compiler/passes/primitive_calls.h"

#include <string.h>

static LLVMValueRef declare_pure(LLVMModuleRef module, const char *name, LLVMTypeRef type) {
    // A value of zero for "memory" means none.
    static const char *const attributes[] = {"memory", "nounwind", "willreturn", "speculatable"};
    LLVMValueRef function = LLVMGetNamedFunction(module, name);
    if (function) return function;
    function = LLVMAddFunction(module, name, type);
    for (size_t i = 0; i < sizeof attributes / sizeof *attributes; i++) {
        unsigned kind = LLVMGetEnumAttributeKindForName(attributes[i], strlen(attributes[i]));
        LLVMAddAttributeAtIndex(function, LLVMAttributeFunctionIndex,
                                LLVMCreateEnumAttribute(LLVMGetModuleContext(module), kind, 0));
    }
    return function;
}

LLVMValueRef build_pointer_primitive(LLVMModuleRef module, LLVMBuilderRef builder, const char *name,
                                     SpirAddressSpace space, LLVMValueRef argument) {
    LLVMTypeRef parameter = argument ? LLVMTypeOf(argument) : NULL;
    unsigned count = argument != NULL;
    LLVMTypeRef type =
        LLVMFunctionType(LLVMPointerTypeInContext(LLVMGetModuleContext(module), space), &parameter, count, false);
    return LLVMBuildCall2(builder, type, declare_pure(module, name, type), &argument, count, "");
}

LLVMValueRef build_launch_pointer(LLVMModuleRef module, LLVMBuilderRef builder) {
    return build_pointer_primitive(module, builder, "__weft_launch", SPIR_CONSTANT, NULL);
}

LLVMValueRef build_byte_offset(LLVMBuilderRef builder, LLVMValueRef pointer, uint64_t offset) {
    LLVMContextRef context = LLVMGetBuilderContext(builder);
    LLVMValueRef bytes = LLVMConstInt(LLVMInt64TypeInContext(context), offset, false);
    return LLVMBuildInBoundsGEP2(builder, LLVMInt8TypeInContext(context), pointer, &bytes, 1, "");
}

LLVMValueRef build_pointer_field(LLVMBuilderRef builder, LLVMValueRef record, size_t offset, SpirAddressSpace space) {
    static const char invariant[] = "invariant.load";
    LLVMContextRef context = LLVMGetBuilderContext(builder);
    LLVMValueRef field = LLVMBuildLoad2(builder, LLVMPointerTypeInContext(context, space),
                                        build_byte_offset(builder, record, offset), "");
    LLVMSetMetadata(field, LLVMGetMDKindIDInContext(context, invariant, strlen(invariant)),
                    LLVMMetadataAsValue(context, LLVMMDNodeInContext2(context, NULL, 0)));
    return field;
}
