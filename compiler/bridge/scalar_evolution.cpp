// Asks LLVM's scalar evolution what the loop vectoriser would have to assume about a loop.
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

void bridge_keep_mixed_counters_scalar(LLVMValueRef handle) {
    Function &function = *unwrap<Function>(handle);
    DominatorTree dominators(function);
    LoopInfo loops(dominators);
    TargetLibraryInfoImpl library(function.getParent()->getTargetTriple());
    TargetLibraryInfo library_info(library, &function);
    AssumptionCache cache(function);
    ScalarEvolution evolution(function, library_info, cache, dominators, loops);
    for (Loop *loop : loops.getLoopsInPreorder()) {
        if (!loop->isInnermost()) continue;
        SmallPtrSet<Type *, 4> types;
        for (const SCEVPredicate *assumption : collect_assumptions(evolution, loop))
            if (auto *no_wrap = dyn_cast<SCEVWrapPredicate>(assumption)) types.insert(no_wrap->getExpr()->getType());
        if (types.size() > 1) addStringMetadataToLoop(loop, "llvm.loop.isvectorized", 1);
    }
}
