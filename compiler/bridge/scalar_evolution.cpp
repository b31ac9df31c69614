// Finds the loops in which LLVM 22's loop vectoriser would overlook that a counter wraps.
#include "compiler/bridge/scalar_evolution.h"

#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

using namespace llvm;

// The assumptions under which the loop can be counted, and its addresses and variables step evenly.
static SmallVector<const SCEVPredicate *> collect_assumptions(ScalarEvolution &evolution, const Loop *loop) {
    SmallVector<const SCEVPredicate *> assumptions;
    evolution.getPredicatedSymbolicMaxBackedgeTakenCount(loop, assumptions);
    for (BasicBlock *block : loop->blocks())
        for (Instruction &instruction : *block) {
            Value *value = isa<PHINode>(instruction) ? &instruction : getLoadStorePointerOperand(&instruction);
            if (value && evolution.isSCEVable(value->getType()))
                evolution.convertSCEVToAddRecWithPredicates(evolution.getSCEV(value), loop, assumptions);
        }
    return assumptions;
}

// Once it has tested that one counter does not wrap, the vectoriser believes the same of narrower ones, such as `i %
// 4`.
static bool has_counters_of_several_widths(ScalarEvolution &evolution, const Loop *loop) {
    SmallPtrSet<Type *, 4> types;
    for (const SCEVPredicate *assumption : collect_assumptions(evolution, loop))
        if (auto *no_wrap = dyn_cast<SCEVWrapPredicate>(assumption)) types.insert(no_wrap->getExpr()->getType());
    return types.size() > 1;
}

// For `if (c) last = counter` the vectoriser takes the greatest or the least of the values. It rules out wrapping only
// by the counter's range, which proves nothing for one that skips values, or that has only two.
static bool selects_skipping_counter(ScalarEvolution &evolution, const Loop *loop) {
    for (PHINode &variable : loop->getHeader()->phis())
        for (User *user : variable.users()) {
            if (!isa<SelectInst>(user) || !user->getType()->isIntegerTy()) continue;
            for (Value *choice : drop_begin(user->operands())) {
                auto *counter = dyn_cast<SCEVAddRecExpr>(evolution.getSCEV(choice));
                if (!counter || choice == &variable || counter->getLoop() != loop) continue;
                const SCEV *step = counter->getStepRecurrence(evolution);
                if (choice->getType()->isIntegerTy(1) || !(step->isOne() || step->isAllOnesValue())) return true;
            }
        }
    return false;
}

void bridge_keep_wrapping_loops_scalar(LLVMValueRef function_handle) {
    Function &function = *unwrap<Function>(function_handle);
    DominatorTree dominators(function);
    LoopInfo loops(dominators);
    TargetLibraryInfoImpl library(function.getParent()->getTargetTriple());
    TargetLibraryInfo library_info(library, &function);
    AssumptionCache cache(function);
    ScalarEvolution evolution(function, library_info, cache, dominators, loops);
    for (Loop *loop : loops.getLoopsInPreorder())
        if (loop->isInnermost() &&
            (has_counters_of_several_widths(evolution, loop) || selects_skipping_counter(evolution, loop)))
            addStringMetadataToLoop(loop, "llvm.loop.isvectorized", 1);
}
