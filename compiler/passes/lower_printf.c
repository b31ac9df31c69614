// Turns calls of printf into calls of the driver's print service. The format is left to the driver, so it need not
// be known here.
#include "compiler/passes/lower_printf.h"

#include "compiler/passes/primitive_calls.h"
#include "device/printf_values.h"

#include <string.h>

// Anything that printf cannot print, such as a struct, travels as an integer without elements.
static PrintfValue describe_value(const Job *job, LLVMValueRef value) {
    LLVMTypeRef type = LLVMTypeOf(value);
    bool is_vector = LLVMGetTypeKind(type) == LLVMVectorTypeKind;
    LLVMTypeRef element = is_vector ? LLVMGetElementType(type) : type;
    uint64_t size = LLVMStoreSizeOfType(job->target->layout, element);
    unsigned count = is_vector ? LLVMGetVectorSize(type) : 1;
    if (size > sizeof(uint64_t) || count > UINT16_MAX) return (PrintfValue){.kind = PRINTF_INTEGER};
    switch (LLVMGetTypeKind(element)) {
    case LLVMHalfTypeKind:
    case LLVMFloatTypeKind:
    case LLVMDoubleTypeKind: return (PrintfValue){PRINTF_FLOAT, size, count};
    case LLVMIntegerTypeKind: return (PrintfValue){PRINTF_INTEGER, size, count};
    case LLVMPointerTypeKind: return (PrintfValue){PRINTF_POINTER, size, count};
    default: return (PrintfValue){.kind = PRINTF_INTEGER};
    }
}

static uint64_t packed_size(const Job *job, LLVMValueRef call) {
    uint64_t size = sizeof(PrintfValue);
    for (unsigned i = 1; i < LLVMGetNumArgOperands(call); i++)
        size += printf_value_stride(describe_value(job, LLVMGetOperand(call, i)));
    return size;
}

static void store_at(LLVMBuilderRef builder, LLVMValueRef buffer, uint64_t offset, LLVMValueRef value) {
    LLVMSetAlignment(LLVMBuildStore(builder, value, build_byte_offset(builder, buffer, offset)),
                     PRINTF_VALUE_ALIGNMENT);
}

static LLVMValueRef as_constant(const Job *job, PrintfValue description) {
    uint64_t bits = 0;
    memcpy(&bits, &description, sizeof description);
    return LLVMConstInt(LLVMInt64TypeInContext(job->context), bits, false);
}

static void pack_values(const Job *job, LLVMBuilderRef builder, LLVMValueRef call, LLVMValueRef buffer) {
    uint64_t offset = 0;
    for (unsigned i = 1; i < LLVMGetNumArgOperands(call); i++) {
        PrintfValue description = describe_value(job, LLVMGetOperand(call, i));
        store_at(builder, buffer, offset, as_constant(job, description));
        if (description.element_count) store_at(builder, buffer, offset + sizeof description, LLVMGetOperand(call, i));
        offset += printf_value_stride(description);
    }
    store_at(builder, buffer, offset, as_constant(job, (PrintfValue){.kind = PRINTF_END}));
}

static void lower_call(const Job *job, LLVMBuilderRef builder, LLVMValueRef call) {
    LLVMValueRef function = LLVMGetBasicBlockParent(LLVMGetInstructionParent(call));
    LLVMPositionBuilderBefore(builder, LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(function)));
    LLVMValueRef buffer = LLVMBuildAlloca(
        builder, LLVMArrayType2(LLVMInt8TypeInContext(job->context), packed_size(job, call)), "printf.values");
    LLVMSetAlignment(buffer, PRINTF_VALUE_ALIGNMENT);

    LLVMPositionBuilderBefore(builder, call);
    pack_values(job, builder, call, buffer);
    LLVMValueRef launch = build_launch_pointer(job->module, builder);
    LLVMValueRef services = build_pointer_field(builder, launch, offsetof(WeftLaunch, services), SPIR_GLOBAL);
    LLVMValueRef print = build_pointer_field(builder, services, offsetof(WeftServices, print), SPIR_PRIVATE);
    LLVMValueRef arguments[] = {launch, LLVMGetOperand(call, 0), buffer};
    LLVMTypeRef types[] = {LLVMTypeOf(launch), LLVMTypeOf(arguments[1]), LLVMTypeOf(buffer)};
    LLVMTypeRef type = LLVMFunctionType(LLVMTypeOf(call), types, 3, false);
    LLVMReplaceAllUsesWith(call, LLVMBuildCall2(builder, type, print, arguments, 3, ""));
    LLVMInstructionEraseFromParent(call);
}

void lower_printf(Job *job) {
    LLVMValueRef declaration = LLVMGetNamedFunction(job->module, "printf");
    if (!declaration || !LLVMIsDeclaration(declaration)) return;
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(job->context);
    while (LLVMGetFirstUse(declaration)) lower_call(job, builder, LLVMGetUser(LLVMGetFirstUse(declaration)));
    LLVMDisposeBuilder(builder);
    LLVMDeleteFunction(declaration);
}
