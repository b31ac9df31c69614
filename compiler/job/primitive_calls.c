// Builds calls of the primitives that return pointers, and marks them as pure so that LLVM may merge and hoist them.
#include "compiler/job/primitive_calls.h"

Value build_pointer_primitive(Builder b, const char *name, AddressSpace space, Value argument) {
    // A value of zero for "memory" means none.
    static const char *const attributes[] = {"memory", "nounwind", "willreturn", "speculatable"};
    LLVMModuleRef module = LLVMGetGlobalParent(current_function(b));
    Value function = LLVMGetNamedFunction(module, name);
    if (!function) {
        Type parameter = argument ? LLVMTypeOf(argument) : NULL;
        function = LLVMAddFunction(module, name,
                                   LLVMFunctionType(pointer_type(b, space), &parameter, argument != NULL, false));
        for (size_t i = 0; i < COUNT_OF(attributes); i++) add_attribute(function, attributes[i], 0);
    }
    return build_call(b, function, &argument);
}

Value build_launch_pointer(Builder b) { return build_pointer_primitive(b, LAUNCH_PRIMITIVE, SPACE_CONSTANT, NULL); }

Value build_pointer_field(Builder b, Value record, size_t offset, AddressSpace space) {
    LLVMContextRef context = LLVMGetBuilderContext(b);
    Value field = build_load(b, pointer_type(b, space), build_field(b, record, offset), _Alignof(void *));
    set_metadata(field, "invariant.load", LLVMMetadataAsValue(context, LLVMMDNodeInContext2(context, NULL, 0)));
    return field;
}
