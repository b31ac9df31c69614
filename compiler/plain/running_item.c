// Builds the code by which a kernel on the plain executor finds its work-item and calls the driver. A fibre's stack is
// aligned to its size, and its last word points to the WeftItem (contracts/plain_abi.h). So no function needs an extra
// parameter:
//
//     item = *(WeftItem **)((frame_address | (stack_size - 1)) - 7)
#include "compiler/plain/plain.h"

static Value load_pointer(Builder b, Value record, int64_t offset) {
    return build_load(b, pointer_type(b, SPACE_PRIVATE), build_field(b, record, offset), sizeof(void *));
}

Value build_item_pointer(Builder b) {
    LLVMModuleRef module = LLVMGetGlobalParent(current_function(b));
    Type word = integer_type(b, 64), pointer = pointer_type(b, SPACE_PRIVATE);
    Value size = LLVMGetNamedGlobal(module, STACK_SIZE_SYMBOL);
    if (!size) size = LLVMAddGlobal(module, word, STACK_SIZE_SYMBOL);
    Value frame = LLVMBuildPtrToInt(b, BUILD_INTRINSIC(b, "llvm.frameaddress", pointer, constant32(b, 0)), word, "");
    Value last_byte = LLVMBuildOr(b, frame, LLVMConstSub(LLVMConstPtrToInt(size, word), constant64(b, 1)), "");
    return load_pointer(b, LLVMBuildIntToPtr(b, last_byte, pointer, ""), 1 - (int64_t)sizeof(void *));
}

Value build_group_pointer(Builder b) { return load_pointer(b, build_item_pointer(b), offsetof(WeftItem, group)); }

Value build_service_call(Builder b, size_t service, Type result, const Value *arguments, unsigned count) {
    Value all[1 + count];
    Type types[1 + count];
    for (unsigned i = 0; i <= count; i++) {
        all[i] = i ? arguments[i - 1] : build_item_pointer(b);
        types[i] = LLVMTypeOf(all[i]);
    }
    Value group = load_pointer(b, all[0], offsetof(WeftItem, group));
    Value function = load_pointer(b, group, (int64_t)(offsetof(WeftGroup, services) + service));
    return LLVMBuildCall2(b, LLVMFunctionType(result, types, 1 + count, false), function, all, 1 + count, "");
}

void fix_stack_size(Job *job, uint64_t size) {
    Value symbol = LLVMGetNamedGlobal(job->module, STACK_SIZE_SYMBOL);
    if (!symbol) return;
    LLVMReplaceAllUsesWith(symbol, LLVMConstIntToPtr(constant64(job->builder, (int64_t)size), LLVMTypeOf(symbol)));
    LLVMDeleteGlobal(symbol);
}
