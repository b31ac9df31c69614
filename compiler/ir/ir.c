// Answers small questions about LLVM values and types, and reads and writes their attributes and metadata.
#include "compiler/ir/ir.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static Value first_from(Label label) { return label ? LLVMGetFirstInstruction(label) : NULL; }

Value first_instruction(Value function) { return first_from(LLVMGetFirstBasicBlock(function)); }

Value next_instruction(Value instruction) {
    Value next = LLVMGetNextInstruction(instruction);
    return next ? next : first_from(LLVMGetNextBasicBlock(LLVMGetInstructionParent(instruction)));
}

Value first_after_phis(Label label) {
    Value first = LLVMGetFirstInstruction(label);
    while (LLVMIsAPHINode(first)) first = LLVMGetNextInstruction(first);
    return first;
}

unsigned count_instructions(Value function) {
    unsigned count = 0;
    FOR_EACH_INSTRUCTION (instruction, function) count++;
    return count;
}

Value function_of(Value instruction) { return LLVMGetBasicBlockParent(LLVMGetInstructionParent(instruction)); }

Value incoming_value(Value phi, Label from) {
    unsigned i = 0;
    while (LLVMGetIncomingBlock(phi, i) != from) i++;
    return LLVMGetIncomingValue(phi, i);
}

unsigned count_operands(Value instruction) {
    return LLVMIsACallInst(instruction) ? LLVMGetNumArgOperands(instruction)
                                        : (unsigned)LLVMGetNumOperands(instruction);
}

bool is_constant_integer(Value value, int64_t *integer) {
    Type type = LLVMTypeOf(value);
    if (!LLVMIsAConstantInt(value) || !is_integer(type) || element_bits(type) > 64) return false;
    *integer = LLVMConstIntGetSExtValue(value);
    return true;
}

bool is_division(Value value) {
    LLVMOpcode opcode = opcode_of(value);
    return opcode == LLVMSDiv || opcode == LLVMUDiv || opcode == LLVMSRem || opcode == LLVMURem;
}

bool split_conjunction(Value condition, bool wanted, Value parts[2]) {
    bool is_select = opcode_of(condition) == LLVMSelect &&
                     operand(condition, 1 + wanted) == LLVMConstInt(LLVMTypeOf(condition), !wanted, false);
    if (!is_select && opcode_of(condition) != (wanted ? LLVMAnd : LLVMOr)) return false;
    parts[0] = operand(condition, 0);
    parts[1] = operand(condition, is_select && !wanted ? 2 : 1);
    return true;
}

const char *name_of(Value value) { return LLVMGetValueName2(value, &(size_t){0}); }

Value callee_of(Value value) { return LLVMIsACallInst(value) ? LLVMIsAFunction(LLVMGetCalledValue(value)) : NULL; }

const char *call_suffix(Value value, const char *prefix) {
    Value callee = callee_of(value);
    return callee && !strncmp(name_of(callee), prefix, strlen(prefix)) ? name_of(callee) + strlen(prefix) : NULL;
}

bool is_call_to(Value value, const char *name) {
    const char *rest = call_suffix(value, name);
    return rest && !*rest;
}

unsigned intrinsic_of(Value value) { return callee_of(value) ? LLVMGetIntrinsicID(callee_of(value)) : 0; }

unsigned pointer_position(Value access) { return opcode_of(access) == LLVMStore; }

bool has_pointer_argument(Value call) {
    for (unsigned i = 0; i < count_operands(call); i++)
        if (is_pointer(LLVMTypeOf(operand(call, i)))) return true;
    return false;
}

Value pointer_of(Value instruction) {
    switch (opcode_of(instruction)) {
    case LLVMLoad:
    case LLVMStore:
    case LLVMAtomicRMW:
    case LLVMAtomicCmpXchg: return operand(instruction, pointer_position(instruction));
    default: return NULL;
    }
}

Type accessed_type(Value access) {
    return LLVMTypeOf(opcode_of(access) == LLVMLoad ? access : operand(access, !pointer_position(access)));
}

bool is_atomic(Value access) { return LLVMIsAtomic(access); }

unsigned element_bits(Type type) {
    switch (LLVMGetTypeKind(element_of(type))) {
    case LLVMIntegerTypeKind: return LLVMGetIntTypeWidth(element_of(type));
    case LLVMBFloatTypeKind:
    case LLVMHalfTypeKind: return 16;
    case LLVMFloatTypeKind: return 32;
    case LLVMDoubleTypeKind:
    case LLVMPointerTypeKind: return 64;
    case LLVMFP128TypeKind: return 128;
    default: return 0;
    }
}

Type with_elements(Type type, Type element) {
    return is_vector(type) ? LLVMVectorType(element, length_of(type)) : element;
}

unsigned count_fields(Type aggregate) {
    return is_struct(aggregate) ? LLVMCountStructElementTypes(aggregate) : (unsigned)LLVMGetArrayLength2(aggregate);
}

Type field_of(Type aggregate, unsigned index) {
    return is_struct(aggregate) ? LLVMStructGetTypeAtIndex(aggregate, index) : LLVMGetElementType(aggregate);
}

static LLVMContextRef context_of(Value value) { return LLVMGetTypeContext(LLVMTypeOf(value)); }

static unsigned metadata_kind(Value instruction, const char *kind) {
    return LLVMGetMDKindIDInContext(context_of(instruction), kind, strlen(kind));
}

Value get_metadata(Value instruction, const char *kind) {
    return LLVMHasMetadata(instruction) ? LLVMGetMetadata(instruction, metadata_kind(instruction, kind)) : NULL;
}

void set_metadata(Value instruction, const char *kind, Value node) {
    LLVMSetMetadata(instruction, metadata_kind(instruction, kind), node);
}

unsigned parameter_index(Value parameter) {
    unsigned index = 0;
    while (LLVMGetParam(LLVMGetParamParent(parameter), index) != parameter) index++;
    return index;
}

static Value attribute_owner(Value holder) { return LLVMIsAArgument(holder) ? LLVMGetParamParent(holder) : holder; }

static LLVMAttributeIndex attribute_index(Value holder) {
    return LLVMIsAArgument(holder) ? parameter_index(holder) + 1 : (LLVMAttributeIndex)LLVMAttributeFunctionIndex;
}

static LLVMAttributeRef string_attribute(Value holder, const char *name) {
    return LLVMGetStringAttributeAtIndex(attribute_owner(holder), attribute_index(holder), name, strlen(name));
}

bool has_annotation(Value holder, const char *name) {
    if (LLVMIsAInstruction(holder)) return get_metadata(holder, name);
    return (LLVMIsAArgument(holder) || LLVMIsAFunction(holder)) && string_attribute(holder, name);
}

int64_t get_annotation(Value holder, const char *name) {
    if (!has_annotation(holder, name)) return 0;
    if (LLVMIsAInstruction(holder)) return LLVMConstIntGetSExtValue(operand(get_metadata(holder, name), 0));
    unsigned length;
    const char *text = LLVMGetStringAttributeValue(string_attribute(holder, name), &length);
    return length ? strtoll(text, NULL, 10) : 0;
}

void set_annotation(Value holder, const char *name, int64_t value) {
    LLVMContextRef context = context_of(holder);
    if (LLVMIsAInstruction(holder)) {
        LLVMMetadataRef number = LLVMValueAsMetadata(LLVMConstInt(LLVMInt64TypeInContext(context), value, true));
        set_metadata(holder, name, LLVMMetadataAsValue(context, LLVMMDNodeInContext2(context, &number, 1)));
        return;
    }
    char text[24];
    int length = snprintf(text, sizeof text, "%" PRId64, value);
    LLVMAddAttributeAtIndex(attribute_owner(holder), attribute_index(holder),
                            LLVMCreateStringAttribute(context, name, strlen(name), text, length));
}

void remove_annotation(Value parameter, const char *name) {
    LLVMRemoveStringAttributeAtIndex(attribute_owner(parameter), attribute_index(parameter), name, strlen(name));
}

LLVMAttributeRef get_attribute(Value holder, const char *name) {
    return LLVMGetEnumAttributeAtIndex(attribute_owner(holder), attribute_index(holder),
                                       LLVMGetEnumAttributeKindForName(name, strlen(name)));
}

void add_attribute(Value holder, const char *name, uint64_t value) {
    unsigned kind = LLVMGetEnumAttributeKindForName(name, strlen(name));
    LLVMAddAttributeAtIndex(attribute_owner(holder), attribute_index(holder),
                            LLVMCreateEnumAttribute(context_of(holder), kind, value));
}

void copy_attributes(Value from, Value to) {
    unsigned count = LLVMGetAttributeCountAtIndex(attribute_owner(from), attribute_index(from));
    LLVMAttributeRef attributes[count + 1];
    LLVMGetAttributesAtIndex(attribute_owner(from), attribute_index(from), attributes);
    for (unsigned i = 0; i < count; i++)
        LLVMAddAttributeAtIndex(attribute_owner(to), attribute_index(to), attributes[i]);
}

void set_name(Value value, const char *name) { LLVMSetValueName2(value, name, strlen(name)); }
