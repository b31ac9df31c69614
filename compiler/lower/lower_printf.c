// Turns calls of printf into calls of the driver's print service. Each call's values go into a private buffer, as
// contracts/printf_values.h lays them out. The driver interprets the format, so it need not be known here.
// Requires a retargeted module.

#include "compiler/job/primitive_calls.h"
#include "compiler/lower/passes.h"
#include "contracts/printf_values.h"

#include <string.h>

// Anything that printf cannot print travels as an integer without elements.
static PrintfValue describe_value(Value value) {
    Type type = LLVMTypeOf(value), element = element_of(type);
    unsigned size = element_bits(type) / 8;
    if (!size || size > sizeof(uint64_t) || length_of(type) > UINT16_MAX) return (PrintfValue){.kind = PRINTF_INTEGER};
    PrintfKind kind = is_integer(element) ? PRINTF_INTEGER : is_pointer(element) ? PRINTF_POINTER : PRINTF_FLOAT;
    return (PrintfValue){kind, size, length_of(type)};
}

static uint64_t packed_size(Value call) {
    uint64_t size = sizeof(PrintfValue);
    for (unsigned i = 1; i < count_operands(call); i++) size += printf_value_stride(describe_value(operand(call, i)));
    return size;
}

static void store_at(Builder b, Value buffer, uint64_t offset, Value value) {
    build_store(b, value, build_field(b, buffer, offset), PRINTF_VALUE_ALIGNMENT);
}

static Value as_constant(Builder b, PrintfValue description) {
    int64_t bits = 0;
    memcpy(&bits, &description, sizeof description);
    return constant64(b, bits);
}

static Value pack_values(Builder b, Value call) {
    Value buffer = build_variable(b, LLVMArrayType2(integer_type(b, 8), packed_size(call)));
    LLVMSetAlignment(buffer, PRINTF_VALUE_ALIGNMENT);
    uint64_t offset = 0;
    for (unsigned i = 1; i < count_operands(call); i++) {
        PrintfValue description = describe_value(operand(call, i));
        store_at(b, buffer, offset, as_constant(b, description));
        if (description.element_count) store_at(b, buffer, offset + sizeof description, operand(call, i));
        offset += printf_value_stride(description);
    }
    store_at(b, buffer, offset, as_constant(b, (PrintfValue){.kind = PRINTF_END}));
    return buffer;
}

static void lower_call(Builder b, Value call) {
    position_before(b, call);
    Value values = pack_values(b, call), format = operand(call, 0), launch = build_launch_pointer(b);
    Value services = build_pointer_field(b, launch, offsetof(WeftLaunch, services), SPACE_GLOBAL);
    Value print = build_pointer_field(b, services, offsetof(WeftServices, print), SPACE_PRIVATE);
    Value arguments[] = {launch, format, values};
    Type parameters[] = {LLVMTypeOf(launch), LLVMTypeOf(format), LLVMTypeOf(values)};
    Type type = LLVMFunctionType(LLVMTypeOf(call), parameters, COUNT_OF(parameters), false);
    replace_instruction(call, LLVMBuildCall2(b, type, print, arguments, COUNT_OF(arguments), ""));
}

void lower_printf(Job *job) {
    Value declaration = LLVMGetNamedFunction(job->module, PRINTF_SYMBOL);
    if (!declaration || !LLVMIsDeclaration(declaration)) return;
    while (is_used(declaration)) lower_call(job->builder, LLVMGetUser(LLVMGetFirstUse(declaration)));
    LLVMDeleteFunction(declaration);
}
