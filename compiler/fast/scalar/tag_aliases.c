// Tells LLVM which accesses cannot touch the same memory, so that it may reorder and hoist them.
//
// The tags have the form of LLVM's type-based alias analysis (TBAA), but they name objects and not types. Each address
// space is a node, and its children are the variables and buffers that are known not to overlap. A barrier has no tag,
// so nothing moves across it. Once they are tagged, local variables become plain offsets into the group's local memory.
#include "compiler/fast/scalar/item.h"
#include "compiler/fast/scalar/passes.h"
#include "compiler/ir/address.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

static LLVMMetadataRef kind_of_memory(Job *job, const char *name, LLVMMetadataRef parent) {
    LLVMMetadataRef fields[] = {LLVMMDStringInContext2(job->context, name, strlen(name)), parent,
                                LLVMValueAsMetadata(constant64(job->builder, 0))};
    return LLVMMDNodeInContext2(job->context, fields, parent ? COUNT_OF(fields) : 1);
}

static Value image_of_pixels(Value object) {
    Value source = LLVMIsALoadInst(object) ? underlying_object(pointer_of(object)) : NULL;
    return source && LLVMIsAArgument(source) && has_annotation(source, ANNOTATION_IMAGE) ? source : NULL;
}

// False if the object may be any in its address space.
static bool name_object(const Job *job, Value object, AddressSpace space, char name[static 32]) {
    if (object && is_call_to(object, LOCAL_VARIABLE_PRIMITIVE))
        return snprintf(name, 32, "variable %" PRIu64, (uint64_t)LLVMConstIntGetZExtValue(operand(object, 0)));
    if (object && image_of_pixels(object)) object = image_of_pixels(object);
    if (!object || !LLVMIsAArgument(object)) return false;
    bool is_disjoint = space == SPACE_LOCAL || assumes(job, WEFT_ASSUME_DISJOINT_BUFFERS) ||
                       has_annotation(object, ANNOTATION_RESTRICT);
    return is_disjoint ? snprintf(name, 32, "parameter %u", parameter_index(object)) : snprintf(name, 32, "any buffer");
}

static void tag(Job *job, Value access) {
    static const char *const spaces[] = {
        [SPACE_PRIVATE] = "private", [SPACE_GLOBAL] = "global", [SPACE_LOCAL] = "local"};
    AddressSpace space = space_of(pointer_of(access));
    Value object = underlying_object(pointer_of(access));
    bool is_constant =
        space == SPACE_CONSTANT || (object && LLVMIsAArgument(object) && has_annotation(object, ANNOTATION_IMAGE));
    if (is_constant && LLVMIsALoadInst(access))
        set_metadata(access, "invariant.load",
                     LLVMMetadataAsValue(job->context, LLVMMDNodeInContext2(job->context, NULL, 0)));
    if (is_constant || space >= COUNT_OF(spaces)) return;
    char name[32];
    LLVMMetadataRef kind = kind_of_memory(job, spaces[space], kind_of_memory(job, "memory", NULL));
    if (name_object(job, object, space, name)) kind = kind_of_memory(job, name, kind);
    LLVMMetadataRef fields[] = {kind, kind, LLVMValueAsMetadata(constant64(job->builder, 0))};
    set_metadata(access, "tbaa",
                 LLVMMetadataAsValue(job->context, LLVMMDNodeInContext2(job->context, fields, COUNT_OF(fields))));
}

// A pointer that comes from memory or from an integer may be a shared virtual one, into an object of any size.
static bool may_reach_other_objects(Value instruction) {
    Type type = element_of(LLVMTypeOf(instruction));
    if (!is_pointer(type) || (!LLVMIsAIntToPtrInst(instruction) && !pointer_of(instruction))) return false;
    AddressSpace space = LLVMGetPointerAddressSpace(type);
    return (space == SPACE_GLOBAL || space == SPACE_GENERIC) && !image_of_pixels(instruction);
}

void tag_aliases(Job *job) {
    bool has_small_objects = assumes(job, WEFT_ASSUME_SMALL_BUFFERS);
    FOR_EACH_INSTRUCTION (instruction, job->kernel) {
        if (pointer_of(instruction)) tag(job, instruction);
        has_small_objects &= !may_reach_other_objects(instruction);
    }
    if (has_small_objects) set_annotation(job->kernel, ANNOTATION_SMALL_OBJECTS, 1);
    FOR_EACH_INSTRUCTION (call, job->kernel) {
        if (!is_call_to(call, LOCAL_VARIABLE_PRIMITIVE)) continue;
        position_before(job->builder, call);
        replace_instruction(call, build_offset(job->builder, item_parameter(job, ITEM_LOCAL_MEMORY), operand(call, 0)));
    }
}
