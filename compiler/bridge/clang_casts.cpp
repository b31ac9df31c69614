// Makes LLVM saturate when it folds a cast of a constant real to an integer; NaN gives 0. Its own answer is poison.
// Clang has an option for that, but ignores it in __builtin_convertvector, which it folds as it emits the code.
#include "compiler/bridge/clang_wrap.h"

#include <llvm/ADT/APSInt.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/Instruction.h>

using namespace llvm;

WRAP_SYMBOL(_ZN4llvm27ConstantFoldCastInstructionEjPNS_8ConstantEPNS_4TypeE, Constant *, fold_cast, unsigned,
            Constant *, Type *);

namespace {

Constant *saturate(unsigned opcode, Constant *value, Type *type) {
    const auto *real = dyn_cast<ConstantFP>(value);
    if (!real) return original_fold_cast(opcode, value, type);
    APSInt integer(type->getScalarSizeInBits(), /*isUnsigned=*/opcode == Instruction::FPToUI);
    bool is_exact = false;
    real->getValueAPF().convertToInteger(integer, APFloat::rmTowardZero, &is_exact);
    return ConstantInt::get(type, integer);
}

} // namespace

Constant *wrap_fold_cast(unsigned opcode, Constant *value, Type *type) {
    Constant *folded = original_fold_cast(opcode, value, type);
    if (!folded || (opcode != Instruction::FPToSI && opcode != Instruction::FPToUI)) return folded;
    const auto *vector = dyn_cast<FixedVectorType>(type);
    if (!vector) return saturate(opcode, value, type);
    SmallVector<Constant *> elements;
    for (unsigned i = 0; i < vector->getNumElements(); i++)
        elements.push_back(saturate(opcode, value->getAggregateElement(i), vector->getElementType()));
    return ConstantVector::get(elements);
}
