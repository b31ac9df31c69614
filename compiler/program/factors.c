// Follows the copies of a parameter through unoptimised code, until one of them is multiplied. A copy is a cast to
// another integer, a variable, a load of that variable, or the parameter of a called function.
#include "compiler/program/factors.h"

#include "compiler/base/arena.h"
#include "compiler/program/portable.h"

#include <string.h>

static bool multiplies(Value user, Value value) {
    Value callee = callee_of(user);
    if (!callee) return opcode_of(user) == LLVMMul;
    const char *name = LLVMIsDeclaration(callee) ? source_name(callee) : "";
    return (strcmp(name, "mul24") == 0 || strcmp(name, "mad24") == 0) && count_operands(user) >= 2 &&
           (operand(user, 0) == value || operand(user, 1) == value);
}

// The copy that this use makes of its value, or null.
static Value copy_made_by(LLVMUseRef use) {
    Value user = LLVMGetUser(use), callee = callee_of(user);
    if (LLVMIsAStoreInst(user)) return LLVMIsAAllocaInst(pointer_of(user));
    if (LLVMIsACastInst(user) || LLVMIsALoadInst(user)) return is_integer(LLVMTypeOf(user)) ? user : NULL;
    for (unsigned i = 0; is_own_function(callee) && i < MIN(LLVMCountParams(callee), count_operands(user)); i++)
        if (LLVMGetOperandUse(user, i) == use) return LLVMGetParam(callee, i);
    return NULL;
}

bool is_integer_factor(Value parameter) {
    if (!is_integer(LLVMTypeOf(parameter))) return false;
    Arena arena = {0};
    List copies = {0};
    Map seen = {0};
    bool is_factor = false;
    list_add(&arena, &copies, parameter);
    while (copies.count && !is_factor) {
        Value value = list_pop(&copies);
        FOR_EACH_USE (use, value) {
            is_factor |= multiplies(LLVMGetUser(use), value);
            Value copy = copy_made_by(use);
            if (!copy || map_get(&seen, copy)) continue;
            map_set(&arena, &seen, copy, copy);
            list_add(&arena, &copies, copy);
        }
    }
    arena_free(&arena);
    return is_factor;
}
