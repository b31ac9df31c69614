// Follows each pointer back to the object that it was derived from. Within a function an origin is a value beside
// the pointer. Where a pointer goes through memory or a call, the driver keeps its origin. Pointers stay as they are.
#include "compiler/check/check.h"
#include "compiler/ir/address.h"
#include "compiler/program/layout.h"

enum { RESULT_SLOT, FIRST_PARAMETER_SLOT };
enum { DEEPEST_ARITHMETIC = 4 };

static Value as_origin(Instrumenter *in, uint64_t number) {
    return constant64(in->b, number < WEFT_MAX_OBJECTS ? (int64_t)(number << WEFT_ORIGIN_ADDRESS_BITS) : 0);
}

static Value remember(Instrumenter *in, Value pointer, Value origin) {
    map_set(&in->job->arena, &in->origins, pointer, origin);
    return origin;
}

static bool is_only_read(Instrumenter *in, Map *seen, Value pointer) {
    if (map_get(seen, pointer)) return true;
    map_set(&in->job->arena, seen, pointer, pointer);
    FOR_EACH_USE (use, pointer) {
        Value user = LLVMGetUser(use);
        if (LLVMIsALoadInst(user) || LLVMIsAICmpInst(user)) continue;
        if (LLVMIsAMemIntrinsic(user) && operand(user, 0) != pointer) continue;
        if (is_own_function(callee_of(user))) {
            for (unsigned i = 0; i < count_operands(user); i++)
                if (operand(user, i) == pointer && !is_only_read(in, seen, LLVMGetParam(callee_of(user), i)))
                    return false;
            continue;
        }
        bool derives = LLVMIsAGetElementPtrInst(user) || LLVMIsAAddrSpaceCastInst(user) || LLVMIsAPHINode(user) ||
                       LLVMIsASelectInst(user);
        if (!derives || !is_only_read(in, seen, user)) return false;
    }
    return true;
}

static void list_variable(Instrumenter *in, Value variable, WeftObjectKind kind, Value position) {
    uint64_t size = LLVMABISizeOfType(in->job->target->layout, LLVMGlobalGetValueType(variable));
    remember(in, variable, as_origin(in, add_object(in, variable_name(in, variable), kind, position, size)));
}

static void list_layout(Instrumenter *in, VariableLayout layout, WeftObjectKind kind) {
    for (const Slot *slot = layout.slots; slot < layout.slots + layout.count; slot++)
        list_variable(in, slot->variable, kind, constant64(in->b, (int64_t)slot->offset));
}

void list_objects(Instrumenter *in) {
    Job *job = in->job;
    Value zero = constant64(in->b, 0);
    add_object(in, "", WEFT_OBJECT_PRIVATE, zero, 0);
    for (unsigned i = 0; i < LLVMCountParams(job->kernel); i++) {
        Value parameter = LLVMGetParam(job->kernel, i);
        WeftObjectKind kind = is_only_read(in, &(Map){0}, parameter) ? WEFT_OBJECT_INPUT : WEFT_OBJECT_ARGUMENT;
        uint64_t number = add_object(in, job->description.arguments[i].name, kind, zero, 0);
        if (!get_attribute(parameter, "byval")) remember(in, parameter, as_origin(in, number));
    }
    SymbolGraph graph = symbol_graph(job->module);
    ReachableSymbols reach = reachable_symbols(&graph, job->kernel);
    list_layout(in, layout_local_variables(&reach), WEFT_OBJECT_LOCAL);
    list_layout(in, layout_program_variables(job->module), WEFT_OBJECT_PROGRAM_SCOPE);
    for (size_t i = 0; i < reach.count; i++) {
        Value symbol = reach.symbols[i]->value;
        if (LLVMIsAGlobalVariable(symbol) && !LLVMIsDeclaration(symbol) && !map_get(&in->origins, symbol))
            list_variable(in, symbol, WEFT_OBJECT_CONSTANT, LLVMConstPtrToInt(symbol, in->word));
    }
}

uint64_t private_size_of(const Instrumenter *in, Value value) {
    LLVMAttributeRef copied = LLVMIsAArgument(value) ? get_attribute(value, "byval") : NULL;
    if (!copied && !LLVMIsAAllocaInst(value)) return 0;
    return LLVMABISizeOfType(in->job->target->layout,
                             copied ? LLVMGetTypeAttributeValue(copied) : LLVMGetAllocatedType(value));
}

static Value as_word(Instrumenter *in, Value pointer) { return LLVMBuildPtrToInt(in->b, pointer, in->word, ""); }

static void position_at_definition(Builder b, Value value) {
    if (LLVMIsAArgument(value))
        position_before(b, first_instruction(LLVMGetParamParent(value)));
    else
        position_after(b, value);
}

static Value private_origin(Instrumenter *in, Value variable) {
    uint64_t number = add_object(in, variable_name(in, variable), WEFT_OBJECT_PRIVATE, constant64(in->b, 0),
                                 private_size_of(in, variable));
    position_at_definition(in->b, variable);
    return LLVMBuildOr(in->b, as_word(in, variable), as_origin(in, number), "");
}

static Value ask_driver(Instrumenter *in, Value pointer) {
    position_at_definition(in->b, pointer);
    Value slot = LLVMIsALoadInst(pointer)   ? as_word(in, pointer_of(pointer))
                 : LLVMIsAArgument(pointer) ? constant64(in->b, FIRST_PARAMETER_SLOT + parameter_index(pointer))
                                            : constant64(in->b, RESULT_SLOT);
    return CHECK_SERVICE(in->b, load_origin, in->word, slot, as_word(in, pointer));
}

// An integer may be the address of an allocation, which is then what the pointer belongs to.
static Value first_seen(Instrumenter *in, Value pointer) {
    if (!LLVMIsAInstruction(pointer)) return as_origin(in, 0);
    position_after(in->b, pointer);
    return LLVMBuildAnd(in->b, as_word(in, pointer), constant64(in->b, (1ll << WEFT_ORIGIN_ADDRESS_BITS) - 1), "");
}

static Value merge_origins(Instrumenter *in, Value phi) {
    position_before(in->b, phi);
    Value origin = remember(in, phi, LLVMBuildPhi(in->b, in->word, ""));
    for (unsigned i = 0; i < LLVMCountIncoming(phi); i++)
        add_incoming(origin, origin_of(in, LLVMGetIncomingValue(phi, i)), LLVMGetIncomingBlock(phi, i));
    return origin;
}

static Value select_origin(Instrumenter *in, Value select) {
    Value first = origin_of(in, operand(select, 1)), second = origin_of(in, operand(select, 2));
    position_before(in->b, select);
    return LLVMBuildSelect(in->b, operand(select, 0), first, second, "");
}

// Counts the pointers that go into an integer. Only one that is moved or rounded, as in `((size_t)p + 15) & -16`, is
// left in `base`.
static unsigned count_pointers(Value integer, unsigned depth, Value *base) {
    LLVMOpcode opcode = LLVMIsAConstantExpr(integer) ? LLVMGetConstOpcode(integer) : opcode_of(integer);
    if (opcode == LLVMPtrToInt) {
        *base = operand(integer, 0);
        return 1;
    }
    if (!depth || (opcode != LLVMAdd && opcode != LLVMSub && opcode != LLVMAnd)) return 0;
    int64_t mask;
    Value ignored;
    bool keeps_left = opcode != LLVMAnd || (is_constant_integer(operand(integer, 1), &mask) && mask < 0);
    return count_pointers(operand(integer, 0), depth - 1, keeps_left ? base : &ignored) +
           count_pointers(operand(integer, 1), depth - 1, opcode == LLVMAdd ? base : &ignored);
}

static Value derive_origin(Instrumenter *in, Value pointer) {
    Value object = underlying_object(pointer), base = NULL;
    if (object && object != pointer && (!LLVMIsAInstruction(object) || LLVMIsAAllocaInst(object)))
        return origin_of(in, object);
    if (private_size_of(in, pointer)) return private_origin(in, pointer);
    if (LLVMIsAArgument(pointer) || LLVMIsALoadInst(pointer) || is_own_function(callee_of(pointer)))
        return ask_driver(in, pointer);
    switch (opcode_of(pointer)) {
    case LLVMGetElementPtr:
    case LLVMAddrSpaceCast:
    case LLVMFreeze: return origin_of(in, operand(pointer, 0));
    case LLVMPHI: return merge_origins(in, pointer);
    case LLVMSelect: return select_origin(in, pointer);
    case LLVMIntToPtr:
        if (count_pointers(operand(pointer, 0), DEEPEST_ARITHMETIC, &base) == 1 && base) return origin_of(in, base);
        return first_seen(in, pointer);
    default: return as_origin(in, 0);
    }
}

Value origin_of(Instrumenter *in, Value pointer) {
    Value origin = map_get(&in->origins, pointer);
    return origin ? origin : remember(in, pointer, derive_origin(in, pointer));
}

// `slot` is a pointer or a number.
static void leave_origin(Instrumenter *in, Value instruction, unsigned position, Value slot) {
    Value pointer = operand(instruction, position);
    if (!is_pointer(LLVMTypeOf(pointer))) return;
    Value origin = origin_of(in, pointer);
    position_before(in->b, instruction);
    CHECK_SERVICE(in->b, store_origin, in->nothing, is_pointer(LLVMTypeOf(slot)) ? as_word(in, slot) : slot,
                  as_word(in, pointer), origin);
}

void pass_on_origins(Instrumenter *in, Value instruction) {
    if (LLVMIsAStoreInst(instruction)) leave_origin(in, instruction, 0, pointer_of(instruction));
    if (LLVMIsAReturnInst(instruction) && count_operands(instruction))
        leave_origin(in, instruction, 0, constant64(in->b, RESULT_SLOT));
    for (unsigned i = 0; is_own_function(callee_of(instruction)) && i < count_operands(instruction); i++)
        leave_origin(in, instruction, i, constant64(in->b, FIRST_PARAMETER_SLOT + i));
}
