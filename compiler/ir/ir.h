// The compiler's vocabulary for LLVM IR: short names for the handles of LLVM's C API, loops over functions, blocks and
// instructions, and the small questions that every pass asks. A Label is one of LLVM's basic blocks.
#pragma once

#include "compiler/base/annotations.h"
#include "compiler/base/primitive_names.h"

#include <assert.h>
#include <llvm-c/Core.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef LLVMValueRef Value;
typedef LLVMTypeRef Type;
typedef LLVMBasicBlockRef Label;
typedef LLVMBuilderRef Builder;

// OpenCL's address spaces. They keep the numbers that the spir64 target gives them through the whole compiler.
typedef enum AddressSpace { SPACE_PRIVATE, SPACE_GLOBAL, SPACE_CONSTANT, SPACE_LOCAL, SPACE_GENERIC } AddressSpace;

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
static inline uint64_t round_up(uint64_t size, uint64_t step) { return (size + step - 1) / step * step; }
static inline bool is_power_of_two(uint64_t n) { return n && !(n & (n - 1)); }

// The body of these loops may erase the current item, and does not see what it inserts after it.
#define FOR_EACH_LINKED(type, item, first, next)                                                                       \
    for (type item = (first), item##_next; item && (item##_next = next(item), true); item = item##_next)
#define FOR_EACH_FUNCTION(function, module)                                                                            \
    FOR_EACH_LINKED (Value, function, LLVMGetFirstFunction(module), LLVMGetNextFunction)
#define FOR_EACH_LABEL(label, function)                                                                                \
    FOR_EACH_LINKED (Label, label, LLVMGetFirstBasicBlock(function), LLVMGetNextBasicBlock)
#define FOR_EACH_IN_BLOCK(instruction, label)                                                                          \
    FOR_EACH_LINKED (Value, instruction, LLVMGetFirstInstruction(label), LLVMGetNextInstruction)
#define FOR_EACH_INSTRUCTION(instruction, function)                                                                    \
    FOR_EACH_LINKED (Value, instruction, first_instruction(function), next_instruction)
#define FOR_EACH_PHI(phi, label) FOR_EACH_LINKED (Value, phi, LLVMIsAPHINode(LLVMGetFirstInstruction(label)), next_phi)
#define FOR_EACH_USE(use, value) FOR_EACH_LINKED (LLVMUseRef, use, LLVMGetFirstUse(value), LLVMGetNextUse)

Value first_instruction(Value function);
Value next_instruction(Value instruction); // in its function
static inline Value next_phi(Value phi) { return LLVMIsAPHINode(LLVMGetNextInstruction(phi)); }
Value first_after_phis(Label label);
unsigned count_instructions(Value function);
Value function_of(Value instruction);
Value incoming_value(Value phi, Label from);

// Zero for what is not an instruction.
static inline LLVMOpcode opcode_of(Value value) { return LLVMGetInstructionOpcode(value); }
static inline Value operand(Value user, unsigned index) { return LLVMGetOperand(user, index); }
static inline bool is_used(Value value) { return LLVMGetFirstUse(value) != NULL; }

static inline bool has_one_use(Value value) { return is_used(value) && !LLVMGetNextUse(LLVMGetFirstUse(value)); }
// The number of operands. For a call it is the number of arguments, without the callee.
unsigned count_operands(Value instruction);
bool is_constant_integer(Value value, int64_t *integer);
bool is_division(Value value);
// Finds two conditions that must both have the wanted value for this one to have it: the sides of `a && b` if true is
// wanted, or those of `a || b` if false is.
bool split_conjunction(Value condition, bool wanted, Value parts[2]);
const char *name_of(Value value);

// Null unless the value is a direct call.
Value callee_of(Value value);
// What follows `prefix` in the name of the function that the value calls, or null.
const char *call_suffix(Value value, const char *prefix);
bool is_call_to(Value value, const char *name);
unsigned intrinsic_of(Value value);
bool has_pointer_argument(Value call);

// The address of a load, store or atomic operation, else null.
Value pointer_of(Value instruction);
unsigned pointer_position(Value access);
Type accessed_type(Value access);
bool is_atomic(Value access);

static inline bool is_vector(Type type) { return LLVMGetTypeKind(type) == LLVMVectorTypeKind; }
static inline bool is_integer(Type type) { return LLVMGetTypeKind(type) == LLVMIntegerTypeKind; }
static inline bool is_pointer(Type type) { return LLVMGetTypeKind(type) == LLVMPointerTypeKind; }
static inline bool is_struct(Type type) { return LLVMGetTypeKind(type) == LLVMStructTypeKind; }
static inline bool is_void(Type type) { return LLVMGetTypeKind(type) == LLVMVoidTypeKind; }
static inline bool is_aggregate(Type type) { return is_struct(type) || LLVMGetTypeKind(type) == LLVMArrayTypeKind; }
// A scalar counts as a vector of one.
static inline Type element_of(Type type) { return is_vector(type) ? LLVMGetElementType(type) : type; }
static inline unsigned length_of(Type type) { return is_vector(type) ? LLVMGetVectorSize(type) : 1; }
static inline bool has_halves(Value value) {
    return LLVMGetTypeKind(element_of(LLVMTypeOf(value))) == LLVMHalfTypeKind;
}
unsigned element_bits(Type type);
static inline unsigned bytes_of(Type type) { return length_of(type) * element_bits(type) / 8; }
// A type of the same length with other elements.
Type with_elements(Type type, Type element);
unsigned count_fields(Type aggregate);
Type field_of(Type aggregate, unsigned index);

// Our own notes on a function, parameter or instruction. base/annotations.h lists them.
bool has_annotation(Value holder, const char *name);
int64_t get_annotation(Value holder, const char *name);
void set_annotation(Value holder, const char *name, int64_t value);
void remove_annotation(Value parameter, const char *name);

// Whether the function has a body that is the program's, and not the library's.
static inline bool is_own_function(Value function) {
    return function && !LLVMIsDeclaration(function) && !has_annotation(function, ANNOTATION_BUILTIN);
}

// LLVM's own attributes, of a function or parameter.
enum { UNWIND_TABLES_EVERYWHERE = 2 }; // a value of "uwtable"
LLVMAttributeRef get_attribute(Value holder, const char *name);
void add_attribute(Value holder, const char *name, uint64_t value);
unsigned parameter_index(Value parameter);

Value get_metadata(Value instruction, const char *kind);
void set_metadata(Value instruction, const char *kind, Value node);
void copy_attributes(Value from, Value to);
void set_name(Value value, const char *name);
