// Finds the symbols that a function or variable uses, by depth-first search. The graph's edges are found on the way:
// each body is scanned once, when it is first reached, however many kernels share it.
#include "compiler/program/symbols.h"

#include "compiler/base/heap.h"
#include "compiler/bridge/modules.h"
#include "compiler/program/blocks.h"

#include <assert.h>
#include <llvm-c/Target.h>
#include <stdlib.h>

static int by_address(const void *a, const void *b) {
    uintptr_t left = (uintptr_t)((const Symbol *)a)->value, right = (uintptr_t)((const Symbol *)b)->value;
    return (left > right) - (left < right);
}

SymbolGraph symbol_graph(LLVMModuleRef module) {
    SymbolGraph graph = {.module = module};
    FOR_EACH_FUNCTION (function, module) APPEND(graph.symbols, graph.count, (Symbol){.value = function});
    for (Value variable = LLVMGetFirstGlobal(module); variable; variable = LLVMGetNextGlobal(variable))
        APPEND(graph.symbols, graph.count, (Symbol){.value = variable});
    if (graph.count) qsort(graph.symbols, graph.count, sizeof(Symbol), by_address);
    return graph;
}

static Symbol *find(const SymbolGraph *graph, Value value) {
    return bsearch(&(Symbol){.value = value}, graph->symbols, graph->count, sizeof(Symbol), by_address);
}

// Taking a block's address does not call it. If that counted as a use, an enqueued block that calls the kernel around
// it would look like recursion.
static bool only_names_block(Value user, Value operand) {
    return LLVMIsAFunction(operand) && callee_of(user) != operand && takes_block(operand);
}

static void scan_operand(const SymbolGraph *graph, Symbol *symbol, Value user, Value operand) {
    switch (LLVMGetValueKind(operand)) {
    case LLVMFunctionValueKind:
    case LLVMGlobalVariableValueKind: {
        Symbol *target = find(graph, operand);
        if (!target || target->last_referrer == symbol || only_names_block(user, operand)) break;
        target->last_referrer = symbol;
        APPEND(symbol->references, symbol->reference_count, (Reference){target, user});
        break;
    }
    case LLVMGlobalAliasValueKind:
    case LLVMConstantExprValueKind:
    case LLVMConstantArrayValueKind:
    case LLVMConstantStructValueKind:
    case LLVMConstantVectorValueKind:
        for (int i = 0; i < LLVMGetNumOperands(operand); i++)
            scan_operand(graph, symbol, user, LLVMGetOperand(operand, i));
        break;
    case LLVMInlineAsmValueKind: symbol->assembly = user; break;
    default: break;
    }
}

uint64_t alloca_size(LLVMTargetDataRef layout, Value variable) {
    uint64_t size = LLVMABISizeOfType(layout, LLVMGetAllocatedType(variable));
    return __builtin_mul_overflow(size, LLVMConstIntGetZExtValue(operand(variable, 0)), &size) ? UINT64_MAX : size;
}

static void scan_function(const SymbolGraph *graph, Symbol *symbol) {
    LLVMTargetDataRef layout = LLVMGetModuleDataLayout(graph->module);
    FOR_EACH_INSTRUCTION (user, symbol->value) {
        if (LLVMIsAAllocaInst(user) && !LLVMIsAConstantInt(operand(user, 0)))
            symbol->dynamic_alloca = user;
        else if (LLVMIsAAllocaInst(user))
            symbol->frame_size = saturating_sum(symbol->frame_size, alloca_size(layout, user));
        for (int i = 0; i < LLVMGetNumOperands(user); i++) scan_operand(graph, symbol, user, LLVMGetOperand(user, i));
    }
}

static void scan(const SymbolGraph *graph, Symbol *symbol, ReachableSymbols *reachable) {
    symbol->is_scanned = true;
    if (LLVMIsDeclaration(symbol->value)) return;
    if (!LLVMIsAFunction(symbol->value))
        scan_operand(graph, symbol, symbol->value, LLVMGetInitializer(symbol->value));
    else if (module_read_function(symbol->value))
        scan_function(graph, symbol);
    else
        reachable->is_damaged = true;
}

static void visit(const SymbolGraph *graph, Symbol *symbol, ReachableSymbols *reachable) {
    if (!symbol->is_scanned) scan(graph, symbol, reachable);
    symbol->search = graph->search;
    symbol->is_on_path = true;
    uint64_t deepest = 0;
    for (size_t i = 0; i < symbol->reference_count; i++) {
        Symbol *target = symbol->references[i].target;
        if (target->search != graph->search) visit(graph, target, reachable);
        if (target->is_on_path && LLVMIsAFunction(target->value)) reachable->recursion = &symbol->references[i];
        if (target->stack_size > deepest) deepest = target->stack_size;
    }
    symbol->stack_size = saturating_sum(symbol->frame_size, deepest);
    symbol->is_on_path = false;
    APPEND(reachable->symbols, reachable->count, symbol);
}

ReachableSymbols reachable_symbols(SymbolGraph *graph, Value root) {
    ReachableSymbols reachable = {0};
    graph->search++;
    Symbol *symbol = find(graph, root);
    assert(symbol && "the root is newer than the graph");
    visit(graph, symbol, &reachable);
    return reachable;
}
