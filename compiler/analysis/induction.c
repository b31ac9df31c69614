// Recognises phis that grow by a loop-invariant step, and adds up those steps over the terms of an address.
#include "compiler/analysis/induction.h"

#include "compiler/ir/address.h"

Value increment_of(const Flow *flow, const Block *loop, Value phi) {
    if (!LLVMIsAPHINode(phi) || LLVMGetInstructionParent(phi) != loop->label || LLVMCountIncoming(phi) != 2)
        return NULL;
    Value next = LLVMGetIncomingValue(phi, LLVMGetIncomingBlock(phi, 0) == loop->parent->label);
    if ((opcode_of(next) != LLVMAdd && opcode_of(next) != LLVMGetElementPtr) || count_operands(next) != 2) return NULL;
    unsigned side = operand(next, 1) == phi;
    return operand(next, side) == phi && !defines(flow, loop, operand(next, !side)) ? next : NULL;
}

static bool add_step(const Divergence *analysis, const Block *loop, Term term, int64_t *step) {
    if (!defines(&analysis->flow, loop, term.value)) return true;
    Value increment = increment_of(&analysis->flow, loop, term.value);
    int64_t amount;
    if (!increment || !is_constant_integer(operand(increment, 1), &amount)) return false;
    if (is_pointer(LLVMTypeOf(increment))) amount = split_element_pointer(analysis->layout, increment).constant;
    *step = (int64_t)((uint64_t)*step + (uint64_t)amount * (uint64_t)term.scale);
    return true;
}

bool find_constant_step(const Divergence *analysis, const Block *loop, Value pointer, int64_t *step) {
    Address address = split_address(analysis->layout, pointer, MODULO_32_BITS);
    *step = 0;
    for (unsigned i = 0; i < address.count; i++)
        if (!add_step(analysis, loop, address.terms[i], step)) return false;
    return add_step(analysis, loop, (Term){address.root, 1}, step);
}
