// Gives the names and types of the item function's parameters, the values that a variant fixes some of them at, and
// whether the kernel depends on how work-items are grouped.
#include "compiler/fast/scalar/item.h"

#include "compiler/job/primitives.h"

#include <stdio.h>

static const struct {
    const char *name;
    AddressSpace space; // of those that are pointers
} parameters[ITEM_ARGUMENTS] = {
    [ITEM_GLOBAL_ID] = {.name = "global_id"},
    [ITEM_LOCAL_ID] = {.name = "local_id"},
    [ITEM_GROUP_ID] = {.name = "group_id"},
    [ITEM_LOCAL_SIZE] = {.name = "local_size"},
    [ITEM_ENQUEUED_SIZE] = {.name = "enqueued_size"},
    [ITEM_GLOBAL_SIZE] = {.name = "global_size"},
    [ITEM_GLOBAL_OFFSET] = {.name = "global_offset"},
    [ITEM_GROUP_COUNT] = {.name = "group_count"},
    [ITEM_LANE] = {.name = "lane"},
    [ITEM_PACKET] = {.name = "packet"},
    [ITEM_LANES_LEFT] = {.name = "lanes_left"},
    [ITEM_LAUNCH] = {"launch", SPACE_CONSTANT},
    [ITEM_WORKER] = {"worker", SPACE_GLOBAL},
    [ITEM_LOCAL_MEMORY] = {"local_memory", SPACE_LOCAL},
    [ITEM_COLLECTIVE_SLOT] = {"collective_slot", SPACE_LOCAL},
    [ITEM_FRAME] = {"frame", SPACE_PRIVATE},
    [ITEM_STATE] = {"state", SPACE_PRIVATE},
};

Type item_parameter_type(Builder b, ItemParameter parameter) {
    return parameter < ITEM_LAUNCH ? integer_type(b, 64) : pointer_type(b, parameters[parameter].space);
}

void name_item_parameters(Value function) {
    for (unsigned i = 0; i < ITEM_ARGUMENTS; i++) {
        char name[32];
        int length = i < ITEM_LANE ? snprintf(name, sizeof name, "%s.%c", parameters[i - i % 3].name, "xyz"[i % 3])
                                   : snprintf(name, sizeof name, "%s", parameters[i].name);
        LLVMSetValueName2(LLVMGetParam(function, i), name, length);
    }
}

Value known_item_parameter(const Job *job, ItemParameter parameter) {
    unsigned dimension = parameter % 3, group_size = job->options.variant.group_size[dimension];
    bool is_single = job->options.variant.extent[dimension] == WEFT_EXTENT_ONE;
    bool has_no_offset = assumes(job, WEFT_ASSUME_NO_OFFSET);
    Value zero = constant64(job->builder, 0), one = constant64(job->builder, 1);
    switch (parameter - dimension) {
    case ITEM_GLOBAL_ID: return is_single && has_no_offset ? zero : NULL;
    case ITEM_LOCAL_ID: return is_single || group_size == 1 ? zero : NULL;
    case ITEM_GROUP_ID: return is_single ? zero : NULL;
    case ITEM_LOCAL_SIZE: return group_size ? constant64(job->builder, group_size) : is_single ? one : NULL;
    case ITEM_ENQUEUED_SIZE: return group_size ? constant64(job->builder, group_size) : NULL;
    case ITEM_GLOBAL_SIZE:
    case ITEM_GROUP_COUNT: return is_single ? one : NULL;
    case ITEM_GLOBAL_OFFSET: return has_no_offset ? zero : NULL;
    default: return NULL;
    }
}

bool has_single_item_groups(const Job *job) {
    for (unsigned d = 0; d < 3; d++)
        if (!known_item_parameter(job, ITEM_LOCAL_ID + d)) return false;
    return true;
}

static bool has_instruction(const Job *job, bool (*matches)(Value)) {
    FOR_EACH_INSTRUCTION (instruction, job->kernel)
        if (matches(instruction)) return true;
    return false;
}

static bool uses_any(const Job *job, unsigned first, unsigned count) {
    for (unsigned i = first; i < first + count; i++)
        if (is_used(item_parameter(job, i))) return true;
    return false;
}

bool uses_sub_groups(const Job *job) { return has_annotation(job->kernel, ANNOTATION_SUB_GROUPS); }

bool uses_barriers(const Job *job) { return has_instruction(job, is_barrier); }

bool shares_in_groups(const Job *job) {
    for (unsigned i = 0; i < LLVMCountParams(job->kernel); i++) {
        Type type = LLVMTypeOf(item_parameter(job, i));
        if (is_pointer(type) && LLVMGetPointerAddressSpace(type) == SPACE_LOCAL && uses_any(job, i, 1)) return true;
    }
    return job->runs_in_lock_step || uses_sub_groups(job) || uses_barriers(job);
}

bool observes_groups(const Job *job) {
    return uses_any(job, ITEM_LOCAL_ID, ITEM_ENQUEUED_SIZE - ITEM_LOCAL_ID) || shares_in_groups(job);
}

unsigned known_length(const Job *job, unsigned dimension) {
    if (job->options.variant.extent[dimension] == WEFT_EXTENT_ONE) return 1;
    return job->packing.has_any_tile ? 0 : job->options.variant.group_size[dimension];
}

bool is_short(const Job *job, unsigned dimension) {
    unsigned length = known_length(job, dimension);
    return length ? length < WEFT_NARROW_EXTENT : job->options.variant.extent[dimension] == WEFT_EXTENT_NARROW;
}
