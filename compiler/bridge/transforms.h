// Transformations of IR, and questions about it, that LLVM has in C++ but not in its C API.
#pragma once

#include <llvm-c/Core.h>
#include <llvm-c/Target.h>
#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

// Inlines the call, copying only the blocks that its constant arguments leave reachable. Calls `report`, if given, for
// each call that was copied, last first. False if the call cannot be inlined.
bool bridge_inline(LLVMValueRef call, void (*report)(void *context, LLVMValueRef call), void *context);
// Clones the function, and replaces each entry of `values` by the corresponding value in the clone.
LLVMValueRef bridge_clone_function(LLVMValueRef function, LLVMValueRef *values, unsigned count);
// Replaces the instruction, and then simplifies its users recursively.
void bridge_replace_and_simplify(LLVMValueRef instruction, LLVMValueRef replacement);
// Moves the instruction and all that follows it to a new block, which it returns.
LLVMBasicBlockRef bridge_split_block(LLVMValueRef instruction);
// Puts a new block between those predecessors and the block. The new block takes over their inputs to the phis.
void bridge_split_predecessors(LLVMBasicBlockRef block, LLVMBasicBlockRef *predecessors, unsigned count);
// Replaces an atomicrmw or cmpxchg by a load and a store.
void bridge_lower_atomic(LLVMValueRef instruction);

// Builds a call of an intrinsic, and deduces its overload from the types of the result and the arguments.
LLVMValueRef bridge_build_intrinsic(LLVMBuilderRef builder, unsigned intrinsic, LLVMTypeRef result,
                                    LLVMValueRef *arguments, unsigned count);
// Whether the intrinsic treats each element of a vector separately.
bool bridge_is_elementwise(unsigned intrinsic);
// Whether this argument of the intrinsic remains a scalar when the others are vectors.
bool bridge_stays_scalar(unsigned intrinsic, unsigned argument);
// Whether the instruction only informs the optimiser, as lifetime markers and assumptions do.
bool bridge_is_hint(LLVMValueRef instruction);

// Gives the predicate for swapped operands, or the inverse predicate, or both.
LLVMIntPredicate bridge_orient_predicate(LLVMIntPredicate predicate, bool swaps, bool inverts);
bool bridge_is_speculatable(LLVMValueRef instruction);
unsigned bridge_known_trailing_zeros(LLVMValueRef integer, LLVMTargetDataRef layout);
// Whether the instruction neither touches memory nor has any other effect.
bool bridge_is_pure(LLVMValueRef instruction);
bool bridge_may_write(LLVMValueRef instruction);
bool bridge_only_reads_memory(LLVMValueRef function);
void bridge_drop_poison_flags(LLVMValueRef instruction);
// Clears all fast-math flags but those that rule out NaN and infinity.
void bridge_drop_rounding_flags(LLVMValueRef instruction);

#ifdef __cplusplus
}
#endif
