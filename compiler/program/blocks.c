// Recognises the functions and kernels that Clang makes of blocks, and works around Clang's faults with handles. Clang
// gives queue_t, clk_event_t and reserve_id_t opaque types, but builds their constants and comparisons as if they were
// pointers, which is not valid IR. Both are made to go through the handle's 64 bits in memory instead.
#include "compiler/program/blocks.h"

#include "compiler/bridge/debug_info.h"
#include "compiler/ir/build.h"

// The values are those of Clang's header, but its definitions of them crash Clang.
const char null_handles_header[] =
    "#pragma clang system_header\n"
    "#define __weft_handle(type, bits) ({ ulong __bits = bits; *(__private type *)&__bits; })\n"
    "#undef CLK_NULL_QUEUE\n"
    "#define CLK_NULL_QUEUE __weft_handle(queue_t, 0)\n"
    "#undef CLK_NULL_EVENT\n"
    "#define CLK_NULL_EVENT __weft_handle(clk_event_t, ULONG_MAX)\n"
    "#undef CLK_NULL_RESERVE_ID\n"
    "#define CLK_NULL_RESERVE_ID __weft_handle(reserve_id_t, ULONG_MAX)\n";

bool takes_block(Value function) {
    Value first = LLVMGetFirstParam(function);
    return first && is_pointer(LLVMTypeOf(first)) && LLVMGetPointerAddressSpace(LLVMTypeOf(first)) == SPACE_GENERIC;
}

bool is_block_kernel(Value function) {
    return LLVMGetFunctionCallConv(function) == LLVMSPIRKERNELCallConv && takes_block(function);
}

Value block_body(Value kernel) {
    if (!takes_block(kernel) || count_instructions(kernel) != 2) return NULL;
    Value call = first_instruction(kernel), body = callee_of(call);
    if (!body || LLVMIsDeclaration(body) || count_operands(call) != LLVMCountParams(kernel)) return NULL;
    for (unsigned i = 0; i < count_operands(call); i++)
        if (operand(call, i) != LLVMGetParam(kernel, i)) return NULL;
    return body;
}

static Value bits_of(Builder b, Value handle) {
    Value variable = build_variable(b, LLVMTypeOf(handle));
    build_store(b, handle, variable, sizeof(uint64_t));
    return build_load(b, integer_type(b, 64), variable, sizeof(uint64_t));
}

static void compare_bits(Builder b, Value comparison) {
    position_before(b, comparison);
    Value left = bits_of(b, operand(comparison, 0)), right = bits_of(b, operand(comparison, 1));
    replace_instruction(comparison, LLVMBuildICmp(b, LLVMGetICmpPredicate(comparison), left, right, ""));
}

// When it optimises, Clang's debug information locates a block's captured variables through the block parameter, as if
// that were the stack slot that holds it. This points them to the real slot.
static void locate_captures(Value function) {
    Value block = LLVMGetFirstParam(function);
    FOR_EACH_USE (use, block) {
        Value store = LLVMIsAStoreInst(LLVMGetUser(use));
        if (store && LLVMIsAAllocaInst(pointer_of(store))) debug_move_variables(block, pointer_of(store));
    }
}

void correct_blocks_and_handles(LLVMModuleRef module) {
    Builder b = LLVMCreateBuilderInContext(LLVMGetModuleContext(module));
    FOR_EACH_FUNCTION (function, module) {
        // A block's kernel is named after the enclosing function, and several objects may have a static one of that
        // name.
        if (is_block_kernel(function)) LLVMSetLinkage(function, LLVMInternalLinkage);
        if (takes_block(function)) locate_captures(function);
        FOR_EACH_INSTRUCTION (at, function)
            if (LLVMIsAICmpInst(at) && LLVMGetTypeKind(LLVMTypeOf(operand(at, 0))) == LLVMTargetExtTypeKind)
                compare_bits(b, at);
    }
    LLVMDisposeBuilder(b);
}
