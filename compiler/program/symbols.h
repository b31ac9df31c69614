// The reference graph of a module: which functions and variables (symbols) use which others. It tells what a kernel
// needs, whether it is recursive, and how much private memory its calls take.
#pragma once

#include "compiler/ir/ir.h"

#include <llvm-c/Target.h>

typedef struct Symbol Symbol;

typedef struct Reference {
    Symbol *target;
    Value user; // the first instruction that refers to the target, or the variable whose initialiser does
} Reference;

struct Symbol {
    Value value;
    // The rest is known once the symbol has been reached.
    Reference *references;
    size_t reference_count;
    uint64_t frame_size;  // of the function's private variables
    uint64_t stack_size;  // with those of its deepest chain of calls
    Value assembly;       // an instruction of the function that runs inline assembly, or null
    Value dynamic_alloca; // an alloca whose size is not constant, or null

    // The state of the depth-first search.
    const Symbol *last_referrer;
    unsigned search; // the number of the last one that visited this symbol
    bool is_scanned, is_on_path;
};

typedef struct SymbolGraph {
    LLVMModuleRef module;
    Symbol *symbols;
    size_t count;
    unsigned search; // the number of the latest one
} SymbolGraph;

typedef struct ReachableSymbols {
    Symbol **symbols; // in post-order, so the root comes last
    size_t count;
    const Reference *recursion; // a call that closes a cycle, or null
    bool is_damaged;            // a function's bitcode could not be read
} ReachableSymbols;

SymbolGraph symbol_graph(LLVMModuleRef module);

// Finds all that a function or variable of the graph uses, directly or not. In a lazily loaded module, this reads the
// bodies of exactly those functions.
ReachableSymbols reachable_symbols(SymbolGraph *graph, Value root);

static inline const Symbol *reachable_root(const ReachableSymbols *reachable) {
    return reachable->symbols[reachable->count - 1];
}

static inline uint64_t saturating_sum(uint64_t a, uint64_t b) { return a + b < a ? UINT64_MAX : a + b; }

// The bytes that an alloca takes. Its count is a constant.
uint64_t alloca_size(LLVMTargetDataRef layout, Value variable);
