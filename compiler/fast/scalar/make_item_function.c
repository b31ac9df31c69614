// Creates the item function (item.h), which at first only calls the kernel, and makes it the module's only entry point.
// What the variant assumes about the launch becomes constants, value ranges and annotations on its parameters.
//
//     kernel void k(global float *a)          void item(global_id.x, ..., local_id.x, ..., global float *a) { k(a); }
#include "compiler/fast/scalar/item.h"
#include "compiler/fast/scalar/passes.h"

#include "compiler/analysis/shape.h"

#include <string.h>

static void limit_range(Job *job, Value item, unsigned parameter, uint64_t lowest, uint64_t highest) {
    unsigned kind = LLVMGetEnumAttributeKindForName("range", strlen("range"));
    LLVMAddAttributeAtIndex(
        item, parameter + 1,
        LLVMCreateConstantRangeAttribute(job->context, kind, 64, &lowest, &(uint64_t){highest + 1}));
}

static void limit_ranges(Job *job, Value item) {
    enum { SMALL = 1 << 30 };
    for (unsigned d = 0; d < 3; d++) {
        uint64_t group_size = job->options.variant.group_size[d] ? job->options.variant.group_size[d] : SMALL;
        limit_range(job, item, ITEM_LOCAL_ID + d, 0, group_size - 1);
        limit_range(job, item, ITEM_LOCAL_SIZE + d, 1, group_size);
        if (!assumes(job, WEFT_ASSUME_SMALL_IDS)) continue;
        limit_range(job, item, ITEM_GLOBAL_ID + d, 0, SMALL - 1);
        limit_range(job, item, ITEM_GROUP_ID + d, 0,
                    job->options.variant.group_size[d] ? (SMALL - 1) / group_size : SMALL - 1);
        limit_range(job, item, ITEM_GLOBAL_SIZE + d, 1, SMALL);
        limit_range(job, item, ITEM_GLOBAL_OFFSET + d, 0, SMALL);
        limit_range(job, item, ITEM_GROUP_COUNT + d, 1, SMALL);
    }
    limit_range(job, item, ITEM_LANE, 0, WEFT_MAX_WIDTH - 1);
    limit_range(job, item, ITEM_PACKET, 0, SMALL - 1);
}

// A structure stays in the argument block, as constant memory.
static Type argument_type(Builder b, Value parameter) {
    return get_attribute(parameter, "byval") ? pointer_type(b, SPACE_CONSTANT) : LLVMTypeOf(parameter);
}

static Value declare_item_function(Job *job) {
    unsigned count = ITEM_ARGUMENTS + LLVMCountParams(job->kernel);
    Type *types = ALLOCATE(&job->arena, Type, count);
    for (unsigned i = 0; i < count; i++)
        types[i] = i < ITEM_ARGUMENTS ? item_parameter_type(job->builder, i)
                                      : argument_type(job->builder, LLVMGetParam(job->kernel, i - ITEM_ARGUMENTS));
    Value item = LLVMAddFunction(job->module, "item",
                                 LLVMFunctionType(LLVMVoidTypeInContext(job->context), types, count, false));
    name_item_parameters(item);
    add_attribute(item, "nounwind", 0);
    add_attribute(item, "convergent", 0);
    for (unsigned d = 0; d < 3; d++) {
        set_annotation(LLVMGetParam(item, ITEM_GLOBAL_ID + d), ANNOTATION_PER_PACKET, 1);
        set_annotation(LLVMGetParam(item, ITEM_LOCAL_ID + d), ANNOTATION_PER_PACKET, 1);
    }
    set_annotation(LLVMGetParam(item, ITEM_LANE), ANNOTATION_STRIDE, 1);
    set_annotation(LLVMGetParam(item, ITEM_PACKET), ANNOTATION_PER_PACKET, 1);
    set_annotation(LLVMGetParam(item, ITEM_FRAME), ANNOTATION_PER_PACKET, 1);
    limit_ranges(job, item);
    return item;
}

// Each work-item may change its own copy. LLVM drops the copy of one that is only read.
static Value copy_structure(Job *job, Value parameter, Value original) {
    Builder b = job->builder;
    Type type = LLVMGetTypeAttributeValue(get_attribute(parameter, "byval"));
    LLVMAttributeRef stated = get_attribute(parameter, "align");
    unsigned alignment =
        MAX(LLVMABIAlignmentOfType(job->target->layout, type), stated ? LLVMGetEnumAttributeValue(stated) : 1);
    uint64_t size = LLVMABISizeOfType(job->target->layout, type);
    add_attribute(original, "noalias", 0);
    add_attribute(original, "readonly", 0);
    add_attribute(original, "align", MIN(alignment, WEFT_ALIGNMENT));
    if (size) add_attribute(original, "dereferenceable", size);
    Value copy = LLVMBuildAlloca(b, type, name_of(parameter));
    LLVMSetAlignment(copy, alignment);
    LLVMBuildMemCpy(b, copy, alignment, original, MIN(alignment, WEFT_ALIGNMENT), constant64(b, (int64_t)size));
    LLVMRemoveEnumAttributeAtIndex(job->kernel, parameter_index(parameter) + 1,
                                   LLVMGetEnumAttributeKind(get_attribute(parameter, "byval")));
    return copy;
}

static Value pass_argument(Job *job, Value item, unsigned index, unsigned *handle_count) {
    Value parameter = LLVMGetParam(job->kernel, index), argument = LLVMGetParam(item, ITEM_ARGUMENTS + index);
    ArgumentKind kind = job->description.arguments[index].kind;
    LLVMSetValueName2(argument, name_of(parameter), strlen(name_of(parameter)));
    if (get_attribute(parameter, "byval")) return copy_structure(job, parameter, argument);
    if (get_attribute(parameter, "noalias")) set_annotation(argument, ANNOTATION_RESTRICT, 1);
    if (kind != ARGUMENT_IMAGE && kind != ARGUMENT_SAMPLER) return argument;
    unsigned known = *handle_count < WEFT_SPECIALISED_HANDLES ? job->options.variant.handles[(*handle_count)++] : 0;
    if (kind == ARGUMENT_SAMPLER)
        return known ? LLVMConstIntToPtr(constant64(job->builder, known), LLVMTypeOf(argument)) : argument;
    set_annotation(argument, ANNOTATION_IMAGE, known);
    add_attribute(argument, "dereferenceable", sizeof(WeftImage));
    add_attribute(argument, "align", _Alignof(WeftImage));
    return argument;
}

// Gives everything internal linkage. It also drops `noalias`, which LLVM would take to mean that not even a barrier can
// change the memory.
static void internalise(Job *job) {
    unsigned noalias = LLVMGetEnumAttributeKindForName("noalias", strlen("noalias"));
    FOR_EACH_FUNCTION (function, job->module) {
        if (LLVMIsDeclaration(function)) continue;
        LLVMSetLinkage(function, LLVMInternalLinkage);
        for (unsigned i = 1; i <= LLVMCountParams(function); i++) LLVMRemoveEnumAttributeAtIndex(function, i, noalias);
    }
    FOR_EACH_LINKED (Value, variable, LLVMGetFirstGlobal(job->module), LLVMGetNextGlobal)
        if (!LLVMIsDeclaration(variable) && LLVMGetLinkage(variable) != LLVMAppendingLinkage)
            LLVMSetLinkage(variable, LLVMInternalLinkage);
}

void make_item_function(Job *job) {
    Builder b = job->builder;
    Value item = declare_item_function(job);
    unsigned count = LLVMCountParams(job->kernel), handle_count = 0;
    Value *arguments = ALLOCATE(&job->arena, Value, count);
    LLVMPositionBuilderAtEnd(b, LLVMAppendBasicBlockInContext(job->context, item, "entry"));
    LLVMSetCurrentDebugLocation2(b, NULL);
    for (unsigned i = 0; i < count; i++) arguments[i] = pass_argument(job, item, i, &handle_count);
    build_call(b, job->kernel, arguments);
    LLVMBuildRetVoid(b);
    internalise(job);
    LLVMSetLinkage(item, LLVMExternalLinkage);
    job->kernel = item;
}
