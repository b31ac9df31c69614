// Lays variables out. Layouts depend only on names, sizes and alignments, so they come out the same in the portable
// module, which is described to the driver, and in each kernel's retargeted one.
#include "compiler/program/layout.h"

#include "compiler/bridge/modules.h"
#include "compiler/heap.h"
#include "compiler/program/portable.h"

#include <llvm-c/Target.h>
#include <stdlib.h>
#include <string.h>

enum { CACHE_LINE = 64 };

static bool is_variable_in(LLVMValueRef value, SpirAddressSpace space) {
    return LLVMIsAGlobalVariable(value) && !LLVMIsDeclaration(value) &&
           LLVMGetPointerAddressSpace(LLVMTypeOf(value)) == space;
}

// A variable is also aligned to any power of two that divides its size, which suits vector accesses and costs no
// padding when the most aligned come first.
static void add_slot(VariableLayout *layout, LLVMValueRef variable) {
    LLVMTargetDataRef types = LLVMGetModuleDataLayout(LLVMGetGlobalParent(variable));
    LLVMTypeRef type = LLVMGlobalGetValueType(variable);
    Slot slot = {.variable = variable, .size = LLVMABISizeOfType(types, type), .alignment = LLVMGetAlignment(variable)};
    if (!slot.alignment) slot.alignment = LLVMABIAlignmentOfType(types, type);
    while (slot.alignment < CACHE_LINE && slot.size % (2 * slot.alignment) == 0) slot.alignment *= 2;
    APPEND(layout->slots, layout->count, slot);
}

static int by_alignment_and_name(const void *a, const void *b) {
    const Slot *left = a, *right = b;
    if (left->alignment != right->alignment) return left->alignment > right->alignment ? -1 : 1;
    return strcmp(symbol_name(left->variable), symbol_name(right->variable));
}

static VariableLayout assign_offsets(VariableLayout layout) {
    if (layout.count) qsort(layout.slots, layout.count, sizeof(Slot), by_alignment_and_name);
    for (size_t i = 0; i < layout.count; i++) {
        Slot *slot = &layout.slots[i];
        slot->offset = saturating_sum(layout.size, -layout.size % slot->alignment);
        layout.size = saturating_sum(slot->offset, slot->size);
    }
    return layout;
}

VariableLayout layout_local_variables(const Reach *kernel) {
    VariableLayout layout = {0};
    for (size_t i = 0; i < kernel->count; i++)
        if (is_variable_in(kernel->symbols[i]->value, SPIR_LOCAL)) add_slot(&layout, kernel->symbols[i]->value);
    return assign_offsets(layout);
}

// A pointer in an initialiser ties two variables together, whichever of them is shared.
static bool spread_sharing(const SymbolGraph *graph, bool *is_shared) {
    bool spread = false;
    for (size_t from = 0; from < graph->count; from++) {
        const Symbol *symbol = &graph->symbols[from];
        for (size_t i = 0; i < symbol->reference_count && LLVMIsAGlobalVariable(symbol->value); i++) {
            const Symbol *target = symbol->references[i].target;
            size_t to = (size_t)(target - graph->symbols);
            if (is_shared[from] == is_shared[to] || !LLVMIsAGlobalVariable(target->value) ||
                LLVMIsDeclaration(target->value))
                continue;
            is_shared[from] = is_shared[to] = spread = true;
        }
    }
    return spread;
}

static bool can_change(LLVMValueRef value) {
    return is_variable_in(value, SPIR_GLOBAL) && !LLVMIsGlobalConstant(value);
}

VariableLayout layout_program_variables(LLVMModuleRef module) {
    VariableLayout layout = {0};
    LLVMValueRef first = LLVMGetFirstGlobal(module);
    while (first && !can_change(first)) first = LLVMGetNextGlobal(first);
    if (!first) return layout;

    SymbolGraph graph = symbol_graph(module);
    bool *is_shared = heap_array(graph.count, sizeof *is_shared);
    for (size_t i = 0; i < graph.count; i++) {
        LLVMValueRef value = graph.symbols[i].value;
        if (LLVMIsAGlobalVariable(value)) symbols_reached(&graph, value);
        is_shared[i] = can_change(value);
    }
    while (spread_sharing(&graph, is_shared)) {
    }
    for (size_t i = 0; i < graph.count; i++)
        if (is_shared[i]) add_slot(&layout, graph.symbols[i].value);
    return assign_offsets(layout);
}

static void position_after_allocas(LLVMBuilderRef builder, LLVMValueRef function) {
    LLVMValueRef instruction = LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(function));
    while (LLVMIsAAllocaInst(instruction)) instruction = LLVMGetNextInstruction(instruction);
    LLVMPositionBuilderBefore(builder, instruction);
}

static void move_variable(LLVMModuleRef module, LLVMBuilderRef builder, const Slot *slot, BuildAddress *build_address) {
    module_expose_uses(slot->variable);
    LLVMValueRef *users = NULL;
    size_t user_count = 0;
    for (LLVMUseRef use = LLVMGetFirstUse(slot->variable); use; use = LLVMGetNextUse(use))
        if (LLVMIsAInstruction(LLVMGetUser(use))) APPEND(users, user_count, LLVMGetUser(use));

    // A function's uses mostly come in one run.
    LLVMValueRef function = NULL, address = NULL;
    for (size_t i = 0; i < user_count; i++) {
        LLVMValueRef parent = LLVMGetBasicBlockParent(LLVMGetInstructionParent(users[i]));
        if (parent != function) {
            function = parent;
            position_after_allocas(builder, function);
            address = build_address(module, builder, slot);
        }
        for (int operand = 0; operand < LLVMGetNumOperands(users[i]); operand++)
            if (LLVMGetOperand(users[i], operand) == slot->variable) LLVMSetOperand(users[i], operand, address);
    }
    // Only the initialisers of variables that are about to go still refer to it.
    LLVMReplaceAllUsesWith(slot->variable, LLVMGetPoison(LLVMTypeOf(slot->variable)));
    LLVMDeleteGlobal(slot->variable);
}

void move_variables(LLVMModuleRef module, const VariableLayout *layout, BuildAddress *build_address) {
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(LLVMGetModuleContext(module));
    for (size_t i = 0; i < layout->count; i++) move_variable(module, builder, &layout->slots[i], build_address);
    LLVMDisposeBuilder(builder);
}
