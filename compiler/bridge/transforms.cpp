// Forwards to LLVM's C++ utilities for inlining, cloning, splitting blocks and analysing instructions. It makes no
// decisions of its own.
#include "compiler/bridge/transforms.h"

#include <llvm/Analysis/InstructionSimplify.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Support/KnownBits.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/LowerAtomic.h>

using namespace llvm;

bool bridge_inline(LLVMValueRef call, void (*report)(void *context, LLVMValueRef call), void *context) {
    InlineFunctionInfo info;
    if (!InlineFunction(*unwrap<CallBase>(call), info, false, nullptr, false).isSuccess()) return false;
    for (CallBase *copied : reverse(info.InlinedCallSites))
        if (report) report(context, wrap(copied));
    return true;
}

LLVMValueRef bridge_clone_function(LLVMValueRef function, LLVMValueRef *values, unsigned count) {
    ValueToValueMapTy clones;
    Function *clone = CloneFunction(unwrap<Function>(function), clones);
    for (LLVMValueRef &value : MutableArrayRef(values, count)) value = wrap(clones[unwrap(value)]);
    return wrap(clone);
}

void bridge_replace_and_simplify(LLVMValueRef instruction, LLVMValueRef replacement) {
    replaceAndRecursivelySimplify(unwrap<Instruction>(instruction), unwrap(replacement));
}

LLVMBasicBlockRef bridge_split_block(LLVMValueRef instruction) {
    auto *first = unwrap<Instruction>(instruction);
    return wrap(first->getParent()->splitBasicBlock(first));
}

void bridge_split_predecessors(LLVMBasicBlockRef block, LLVMBasicBlockRef *predecessors, unsigned count) {
    SplitBlockPredecessors(unwrap(block), ArrayRef(reinterpret_cast<BasicBlock **>(predecessors), count), ".outer");
}

void bridge_lower_atomic(LLVMValueRef instruction) {
    if (auto *update = dyn_cast<AtomicRMWInst>(unwrap(instruction)))
        lowerAtomicRMWInst(update);
    else
        lowerAtomicCmpXchgInst(unwrap<AtomicCmpXchgInst>(instruction));
}

LLVMValueRef bridge_build_intrinsic(LLVMBuilderRef builder, unsigned intrinsic, LLVMTypeRef result,
                                    LLVMValueRef *arguments, unsigned count) {
    return wrap(unwrap(builder)->CreateIntrinsic(unwrap(result), intrinsic, ArrayRef(unwrap(arguments), count)));
}

bool bridge_is_elementwise(unsigned intrinsic) { return isTriviallyScalarizable(intrinsic, nullptr); }

bool bridge_stays_scalar(unsigned intrinsic, unsigned argument) {
    return isVectorIntrinsicWithScalarOpAtArg(intrinsic, argument, nullptr);
}

bool bridge_is_hint(LLVMValueRef instruction) {
    auto *call = dyn_cast<IntrinsicInst>(unwrap(instruction));
    return call && call->isAssumeLikeIntrinsic() && call->getType()->isVoidTy();
}

LLVMIntPredicate bridge_orient_predicate(LLVMIntPredicate predicate, bool swaps, bool inverts) {
    auto result = static_cast<CmpInst::Predicate>(predicate);
    if (swaps) result = CmpInst::getSwappedPredicate(result);
    return static_cast<LLVMIntPredicate>(inverts ? CmpInst::getInversePredicate(result) : result);
}

bool bridge_is_speculatable(LLVMValueRef instruction) {
    return isSafeToSpeculativelyExecute(unwrap<Instruction>(instruction));
}

unsigned bridge_known_trailing_zeros(LLVMValueRef integer, LLVMTargetDataRef layout) {
    return computeKnownBits(unwrap(integer), *unwrap(layout)).countMinTrailingZeros();
}

bool bridge_is_pure(LLVMValueRef instruction) {
    const auto *unwrapped = unwrap<Instruction>(instruction);
    return !unwrapped->mayHaveSideEffects() && !unwrapped->mayReadFromMemory();
}

bool bridge_may_write(LLVMValueRef instruction) { return unwrap<Instruction>(instruction)->mayWriteToMemory(); }

bool bridge_only_reads_memory(LLVMValueRef function) { return unwrap<Function>(function)->onlyReadsMemory(); }

void bridge_drop_poison_flags(LLVMValueRef instruction) {
    unwrap<Instruction>(instruction)->dropPoisonGeneratingAnnotations();
}

void bridge_drop_rounding_flags(LLVMValueRef instruction) {
    auto *operation = unwrap<Instruction>(instruction);
    FastMathFlags kept;
    kept.setNoNaNs(operation->hasNoNaNs());
    kept.setNoInfs(operation->hasNoInfs());
    operation->copyFastMathFlags(kept);
}
