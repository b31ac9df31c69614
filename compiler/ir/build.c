// Builds common pieces of LLVM IR, each of which takes several calls of the C API.
#include "compiler/ir/build.h"

#include "compiler/bridge/transforms.h"

#include <llvm-c/DebugInfo.h>
#include <string.h>

Type integer_type(Builder b, unsigned bits) { return LLVMIntTypeInContext(LLVMGetBuilderContext(b), bits); }

Type pointer_type(Builder b, AddressSpace space) { return LLVMPointerTypeInContext(LLVMGetBuilderContext(b), space); }

static Value repeat_constant(Type type, Value element) {
    if (!is_vector(type)) return element;
    Value elements[length_of(type)];
    for (unsigned i = 0; i < length_of(type); i++) elements[i] = element;
    return LLVMConstVector(elements, length_of(type));
}

Value constant_of(Type type, int64_t value) {
    unsigned bits = element_bits(type);
    uint64_t kept = bits < 64 ? (uint64_t)value & ((1ull << bits) - 1) : (uint64_t)value;
    return repeat_constant(type, LLVMConstInt(element_of(type), kept, bits > 64));
}

Value float_constant_of(Type type, double value) {
    return repeat_constant(type, LLVMConstReal(element_of(type), value));
}

Value constant_ramp(Type vector, int64_t step) {
    Value elements[length_of(vector)];
    for (unsigned i = 0; i < length_of(vector); i++)
        elements[i] = constant_of(element_of(vector), (int64_t)(i * (uint64_t)step));
    return LLVMConstVector(elements, length_of(vector));
}

Value current_function(Builder b) { return LLVMGetBasicBlockParent(LLVMGetInsertBlock(b)); }

Label add_label(Builder b, const char *name) {
    return LLVMAppendBasicBlockInContext(LLVMGetBuilderContext(b), current_function(b), name);
}

Label make_new_entry(Builder b, Value function) {
    Label old = LLVMGetEntryBasicBlock(function);
    LLVMPositionBuilderAtEnd(b, LLVMInsertBasicBlockInContext(LLVMGetBuilderContext(b), old, ""));
    LLVMSetCurrentDebugLocation2(b, NULL);
    return old;
}

void position_before(Builder b, Value instruction) {
    LLVMPositionBuilderBefore(b, instruction);
    LLVMSetCurrentDebugLocation2(b, LLVMInstructionGetDebugLoc(instruction));
}

void position_after(Builder b, Value instruction) {
    do instruction = LLVMGetNextInstruction(instruction);
    while (LLVMIsAPHINode(instruction));
    position_before(b, instruction);
}

void replace_instruction(Value instruction, Value replacement) {
    LLVMReplaceAllUsesWith(instruction, replacement);
    LLVMInstructionEraseFromParent(instruction);
}

void add_incoming(Value phi, Value value, Label from) { LLVMAddIncoming(phi, &value, &from, 1); }

Value build_variable(Builder b, Type type) {
    Label entry = LLVMGetEntryBasicBlock(current_function(b));
    Builder at_entry = LLVMCreateBuilderInContext(LLVMGetBuilderContext(b));
    LLVMPositionBuilder(at_entry, entry, LLVMGetFirstInstruction(entry));
    Value variable = LLVMBuildAlloca(at_entry, type, "");
    LLVMDisposeBuilder(at_entry);
    return variable;
}

Value build_offset(Builder b, Value pointer, Value bytes) {
    if (LLVMIsNull(bytes) && !is_vector(LLVMTypeOf(bytes))) return pointer;
    return LLVMBuildGEP2(b, integer_type(b, 8), pointer, &bytes, 1, "");
}

Value build_load(Builder b, Type type, Value pointer, unsigned alignment) {
    Value load = LLVMBuildLoad2(b, type, pointer, "");
    LLVMSetAlignment(load, alignment);
    return load;
}

Value build_store(Builder b, Value value, Value pointer, unsigned alignment) {
    Value store = LLVMBuildStore(b, value, pointer);
    LLVMSetAlignment(store, alignment);
    return store;
}

Value build_call(Builder b, Value function, Value *arguments) {
    Value call =
        LLVMBuildCall2(b, LLVMGlobalGetValueType(function), function, arguments, LLVMCountParams(function), "");
    LLVMSetInstructionCallConv(call, LLVMGetFunctionCallConv(function));
    return call;
}

void copy_passing_attributes(Value call) {
    Value callee = callee_of(call);
    for (unsigned i = 0; i < LLVMCountParams(callee); i++) {
        Value parameter = LLVMGetParam(callee, i);
        if (!get_attribute(parameter, "byval")) continue;
        LLVMAddCallSiteAttribute(call, i + 1, get_attribute(parameter, "byval"));
        if (get_attribute(parameter, "align")) LLVMAddCallSiteAttribute(call, i + 1, get_attribute(parameter, "align"));
    }
}

Value build_intrinsic_call(Builder b, const char *name, Type result, Value *arguments, unsigned count) {
    return bridge_build_intrinsic(b, LLVMLookupIntrinsicID(name, strlen(name)), result, arguments, count);
}

Value build_call_by_name(Builder b, const char *name, Type result, Value *arguments, unsigned count) {
    LLVMModuleRef module = LLVMGetGlobalParent(current_function(b));
    Value function = LLVMGetNamedFunction(module, name);
    Type types[count + 1];
    for (unsigned i = 0; i < count; i++) types[i] = LLVMTypeOf(arguments[i]);
    if (!function) function = LLVMAddFunction(module, name, LLVMFunctionType(result, types, count, false));
    return build_call(b, function, arguments);
}

Value build_safe_divisor(Builder b, Value divisor, bool is_signed) {
    Type type = LLVMTypeOf(divisor);
    Value is_unsafe = LLVMBuildIsNull(b, divisor, "");
    if (is_signed)
        is_unsafe = LLVMBuildOr(b, is_unsafe, LLVMBuildICmp(b, LLVMIntEQ, divisor, constant_of(type, -1), ""), "");
    return LLVMBuildSelect(b, is_unsafe, constant_of(type, 1), divisor, "");
}

Value build_hidden(Builder b, Value value) {
    Type type = LLVMTypeOf(value), signature = LLVMFunctionType(type, &type, 1, false);
    Value nothing =
        LLVMGetInlineAsm(signature, "", 0, "=r,0", strlen("=r,0"), false, false, LLVMInlineAsmDialectATT, false);
    Value call = LLVMBuildCall2(b, signature, nothing, &value, 1, "");
    for (const char *const *name = (const char *[]){"memory", "nounwind", "willreturn", NULL}; *name; name++)
        LLVMAddCallSiteAttribute(call, LLVMAttributeFunctionIndex,
                                 LLVMCreateEnumAttribute(LLVMGetBuilderContext(b),
                                                         LLVMGetEnumAttributeKindForName(*name, strlen(*name)), 0));
    return call;
}

void build_prefetch(Builder b, Value pointer) {
    enum { FOR_READING = 0, INTO_ALL_LEVELS = 3, DATA = 1 };
    BUILD_INTRINSIC(b, "llvm.prefetch", LLVMVoidTypeInContext(LLVMGetBuilderContext(b)), pointer,
                    constant32(b, FOR_READING), constant32(b, INTO_ALL_LEVELS), constant32(b, DATA));
}

Value build_copy(Builder b, Value instruction, Value *operands) {
    Value copy = LLVMInstructionClone(instruction);
    for (unsigned i = 0; i < count_operands(instruction); i++) LLVMSetOperand(copy, i, operands[i]);
    LLVMInsertIntoBuilderWithName(b, copy, name_of(instruction));
    return copy;
}

static Value build_operation(Builder b, Value instruction, Type result, Value *operands) {
    LLVMOpcode opcode = opcode_of(instruction);
    switch (opcode) {
    case LLVMICmp: return LLVMBuildICmp(b, LLVMGetICmpPredicate(instruction), operands[0], operands[1], "");
    case LLVMFCmp: return LLVMBuildFCmp(b, LLVMGetFCmpPredicate(instruction), operands[0], operands[1], "");
    case LLVMFNeg: return LLVMBuildFNeg(b, operands[0], "");
    case LLVMFreeze: return LLVMBuildFreeze(b, operands[0], "");
    case LLVMSelect: return LLVMBuildSelect(b, operands[0], operands[1], operands[2], "");
    case LLVMCall:
        return bridge_build_intrinsic(b, intrinsic_of(instruction), result, operands, count_operands(instruction));
    // A conversion from unsigned is slow on some targets.
    case LLVMUIToFP: return LLVMBuildCast(b, LLVMGetNNeg(instruction) ? LLVMSIToFP : opcode, operands[0], result, "");
    default: break;
    }
    if (LLVMIsACastInst(instruction)) return LLVMBuildCast(b, opcode, operands[0], result, "");
    return LLVMBuildBinOp(b, opcode, operands[0], operands[1], "");
}

Value build_with_type(Builder b, Value instruction, Type result, Value *operands) {
    Value built = build_operation(b, instruction, result, operands);
    if (LLVMCanValueUseFastMathFlags(instruction) && LLVMIsAInstruction(built) && LLVMCanValueUseFastMathFlags(built))
        LLVMSetFastMathFlags(built, LLVMGetFastMathFlags(instruction));
    return built;
}

void build_likely_branch(Builder b, Value condition, Label usual, Label rare) {
    LLVMContextRef context = LLVMGetBuilderContext(b);
    LLVMMetadataRef weights[] = {LLVMMDStringInContext2(context, "branch_weights", strlen("branch_weights")),
                                 LLVMValueAsMetadata(constant32(b, 100)), LLVMValueAsMetadata(constant32(b, 1))};
    set_metadata(LLVMBuildCondBr(b, condition, usual, rare), "prof",
                 LLVMMetadataAsValue(context, LLVMMDNodeInContext2(context, weights, COUNT_OF(weights))));
}

Value build_shuffle(Builder b, Value first, Value second, const int *indices, unsigned count) {
    Value mask[count];
    for (unsigned i = 0; i < count; i++)
        mask[i] = indices[i] < 0 ? LLVMGetPoison(integer_type(b, 32)) : constant32(b, indices[i]);
    if (!second) second = LLVMGetPoison(LLVMTypeOf(first));
    return LLVMBuildShuffleVector(b, first, second, LLVMConstVector(mask, count), "");
}

Value build_slice(Builder b, Value vector, int start, int step, unsigned count) {
    int length = (int)length_of(LLVMTypeOf(vector)), indices[count];
    if (!start && step == 1 && (int)count == length) return vector;
    for (int i = 0, at = start; i < (int)count; i++, at += step) indices[i] = at < length ? at : -1;
    return build_shuffle(b, vector, NULL, indices, count);
}

Value build_concatenation(Builder b, const Value *pieces, unsigned count) {
    Type type = LLVMTypeOf(pieces[0]);
    if (!is_vector(type)) {
        Value vector = LLVMGetPoison(LLVMVectorType(type, count));
        for (unsigned i = 0; i < count; i++)
            vector = LLVMBuildInsertElement(b, vector, pieces[i], constant32(b, i), "");
        return vector;
    }
    if (count == 1) return pieces[0];
    unsigned half = 1, length = length_of(type);
    while (2 * half < count) half *= 2;
    Value low = build_concatenation(b, pieces, half), high = build_concatenation(b, pieces + half, count - half);
    int indices[count * length];
    for (unsigned i = 0; i < count * length; i++) indices[i] = (int)i;
    return build_shuffle(b, low, build_slice(b, high, 0, 1, half * length), indices, count * length);
}

Value build_splat(Builder b, Value scalar, unsigned count) {
    Type type = LLVMVectorType(LLVMTypeOf(scalar), count);
    if (LLVMIsConstant(scalar)) return repeat_constant(type, scalar);
    return build_slice(b, LLVMBuildInsertElement(b, LLVMGetPoison(type), scalar, constant32(b, 0), ""), 0, 0, count);
}

static void ignore_call(void *listener, Value call) { (void)listener, (void)call; }

bool inline_one_call(Value call) { return bridge_inline(call, ignore_call, NULL); }
