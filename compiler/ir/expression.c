// Tests whether a value depends only on a function's parameters, and rebuilds such a value at another place.
#include "compiler/ir/expression.h"

#include "compiler/bridge/transforms.h"
#include "compiler/ir/build.h"

static bool fits_in(Value value, unsigned *budget) {
    if (!LLVMIsAInstruction(value)) return true;
    bool is_pure = LLVMIsACastInst(value) || LLVMIsAGetElementPtrInst(value) || LLVMIsAICmpInst(value) ||
                   LLVMIsASelectInst(value) || LLVMIsAFreezeInst(value) || LLVMIsABinaryOperator(value) ||
                   ((intrinsic_of(value) || get_metadata(value, "invariant.load")) && bridge_is_speculatable(value));
    if (!is_pure || !(*budget)--) return false;
    for (unsigned i = 0; i < count_operands(value); i++)
        if (!fits_in(operand(value, i), budget)) return false;
    return true;
}

bool is_parameter_expression(Value value) {
    enum { MOST_OPERATIONS = 24 };
    return fits_in(value, &(unsigned){MOST_OPERATIONS});
}

bool expression_uses(Value expression, Value parameter) {
    for (unsigned i = 0; LLVMIsAInstruction(expression) && i < count_operands(expression); i++)
        if (expression_uses(operand(expression, i), parameter)) return true;
    return expression == parameter;
}

Value rebuild_expression(Builder b, Value expression, const Map *replacements) {
    Value replacement = map_get(replacements, expression);
    if (replacement || !LLVMIsAInstruction(expression)) return replacement ? replacement : expression;
    Value operands[count_operands(expression)];
    for (unsigned i = 0; i < count_operands(expression); i++)
        operands[i] = rebuild_expression(b, operand(expression, i), replacements);
    // The copy may run where the original would not have.
    if (is_division(expression))
        operands[1] =
            build_safe_divisor(b, operands[1], opcode_of(expression) == LLVMSDiv || opcode_of(expression) == LLVMSRem);
    Value copy = build_copy(b, expression, operands);
    bridge_drop_poison_flags(copy);
    return copy;
}
