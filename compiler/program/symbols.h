// The graph of which functions and variables of a module refer to which.
#pragma once

#include "compiler/ir/ir.h"

#include <llvm-c/Target.h>

typedef struct Symbol Symbol;

typedef struct Reference {
    Symbol *target;
    Value user; // the first instruction that makes it, or the variable whose initialiser does
} Reference;

struct Symbol {
    Value value;
    // The rest is known once the symbol has been reached.
    Reference *references;
    size_t reference_count;
    uint64_t frame_size; // of the function's private variables
    uint64_t stack_size; // with those of its deepest chain of calls
    Value assembly;      // an instruction of the function that runs inline assembly, or null
    Value unsized;       // one that takes private memory of a size that is not constant, or null

    // For the walk.
    const Symbol *last_referrer;
    unsigned walk;
    bool is_scanned, is_open;
};

typedef struct SymbolGraph {
    LLVMModuleRef module;
    Symbol *symbols;
    size_t count;
    unsigned walk;
} SymbolGraph;

typedef struct ReachableSymbols {
    Symbol **symbols; // the root comes last
    size_t count;
    const Reference *recursion; // a call that closes a cycle, or null
    bool is_damaged;            // a function's bitcode could not be read
} ReachableSymbols;

SymbolGraph symbol_graph(LLVMModuleRef module);

// All that a function or variable needs. In a lazily loaded module, this reads exactly those functions.
ReachableSymbols reachable_symbols(SymbolGraph *graph, Value root);

static inline uint64_t saturating_sum(uint64_t a, uint64_t b) { return a + b < a ? UINT64_MAX : a + b; }

// The bytes that an alloca takes. Its count is a constant.
uint64_t alloca_size(LLVMTargetDataRef layout, Value variable);
