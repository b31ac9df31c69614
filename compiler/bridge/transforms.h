// Operations on IR that LLVM's C API lacks.
#pragma once

#include <llvm-c/Core.h>
#include <llvm-c/Target.h>
#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

// Copies only the blocks that constant arguments leave reachable. Reports the calls that it copied, last first.
bool bridge_inline(LLVMValueRef call, void (*report)(void *listener, LLVMValueRef call), void *listener);
// Each of the function's `values` is replaced by its twin in the clone.
LLVMValueRef bridge_clone_function(LLVMValueRef function, LLVMValueRef *values, unsigned count);
// Also folds what the replacement makes constant.
void bridge_replace_and_simplify(LLVMValueRef instruction, LLVMValueRef replacement);
// The instruction and what follows it move to a new block.
LLVMBasicBlockRef bridge_split_block(LLVMValueRef instruction);
// The jumps from those blocks go to a new block, which takes over their inputs to the phis and then leads on.
void bridge_split_predecessors(LLVMBasicBlockRef block, LLVMBasicBlockRef *predecessors, unsigned count);
// Replaces an atomicrmw or cmpxchg by a load and a store.
void bridge_lower_atomic(LLVMValueRef instruction);

// Works out the overload from the types.
LLVMValueRef bridge_build_intrinsic(LLVMBuilderRef builder, unsigned intrinsic, LLVMTypeRef result,
                                    LLVMValueRef *arguments, unsigned count);
bool bridge_is_elementwise(unsigned intrinsic);
bool bridge_stays_scalar(unsigned intrinsic, unsigned argument);
// Lifetime markers, assumptions and the like.
bool bridge_is_hint(LLVMValueRef instruction);

// The comparison that means the same with its operands exchanged, or the opposite, or both.
LLVMIntPredicate bridge_orient_predicate(LLVMIntPredicate predicate, bool swaps, bool inverts);
bool bridge_is_speculatable(LLVMValueRef instruction);
unsigned bridge_known_trailing_zeros(LLVMValueRef integer, LLVMTargetDataRef layout);
// It neither touches memory nor has any other effect.
bool bridge_is_pure(LLVMValueRef instruction);
bool bridge_may_write(LLVMValueRef instruction);
bool bridge_only_reads_memory(LLVMValueRef function);
void bridge_drop_poison_flags(LLVMValueRef instruction);

#ifdef __cplusplus
}
#endif
