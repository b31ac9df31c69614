// Gives a body to each primitive that the kernel calls, for the plain executor. Primitives are the operations that
// OpenCL C cannot express (builtins/primitives.h). Most read the running work-item's records, or call the driver:
//
//     __weft_local_id(d)         returns item->local_id[d]
//     __weft_barrier(fences)     calls item->group->services.barrier(item, fences)
//
// Requires: no later pass adds a call of a primitive, and size_stack has not run yet.
// Guarantees: every primitive in the table below that the module declares is defined.
#include "compiler/job/primitives.h"
#include "compiler/plain/plain.h"

#include <assert.h>
#include <string.h>

typedef struct Primitive {
    const char *name; // or a prefix, if it ends with an underscore
    // Builds the body. Returns the primitive's result, or null if it has none.
    Value (*build)(Job *job, Value function, size_t detail);
    size_t detail; // for `build`; mostly the offset of a field
} Primitive;

static Type result_of(Value function) { return LLVMGetReturnType(LLVMGlobalGetValueType(function)); }

// Loads a field of a record. If the primitive has a parameter, the field is an array with an element for each
// dimension.
static Value read_field(Builder b, Value function, Value record, size_t offset) {
    Value address = build_field(b, record, (int64_t)offset);
    if (LLVMCountParams(function))
        address = LLVMBuildGEP2(b, result_of(function), address, (Value[]){LLVMGetParam(function, 0)}, 1, "");
    return build_load(b, result_of(function), address, 1);
}

static Value read_item(Job *job, Value function, size_t offset) {
    return read_field(job->builder, function, build_item_pointer(job->builder), offset);
}

static Value read_group(Job *job, Value function, size_t offset) {
    return read_field(job->builder, function, build_group_pointer(job->builder), offset);
}

static Value point_into_group(Job *job, Value function, size_t offset) {
    Builder b = job->builder;
    return LLVMBuildPointerCast(b, build_field(b, build_group_pointer(b), (int64_t)offset), result_of(function), "");
}

static Value find_local_variable(Job *job, Value function, size_t offset) {
    Builder b = job->builder;
    Value memory = build_load(b, result_of(function), build_field(b, build_group_pointer(b), (int64_t)offset), 1);
    return build_offset(b, memory, LLVMGetParam(function, 0));
}

// Work-items must update the slot of a work-group function in order, so each first waits for the earlier ones.
static Value find_collective_slot(Job *job, Value function, size_t offset) {
    build_service_call(job->builder, offsetof(WeftPlainServices, await_earlier_items),
                       LLVMVoidTypeInContext(job->context), NULL, 0);
    return point_into_group(job, function, offset);
}

static Value call_service(Job *job, Value function, size_t service) {
    build_service_call(job->builder, service, result_of(function), (Value[]){LLVMGetFirstParam(function)},
                       LLVMCountParams(function));
    return NULL;
}

static Value call_lanes(Job *job, Value function, size_t unused) {
    (void)unused;
    Builder b = job->builder;
    Value given[] = {constant64(b, 0), constant32(b, 0), constant32(b, 0)};
    LLVMGetParams(function, given);
    Value arguments[] = {constant32(b, lane_call_kind_of(function)), constant32(b, lane_type_of(LLVMTypeOf(given[0]))),
                         build_lane_bits(b, given[0]), given[1], given[2]};
    Value bits = build_service_call(b, offsetof(WeftPlainServices, lane_call), integer_type(b, 64), arguments,
                                    COUNT_OF(arguments));
    return is_void(result_of(function)) ? NULL : build_from_lane_bits(b, bits, result_of(function));
}

static Value read_image(Job *job, Value function, size_t offset) {
    Builder b = job->builder;
    return build_load(b, result_of(function), build_field(b, LLVMGetParam(function, 0), (int64_t)offset), 1);
}

static Value count_lanes(Job *job, Value function, size_t unused) {
    (void)unused;
    return constant_of(result_of(function), job->options.sub_group_size);
}

static Value has_fma(Job *job, Value function, size_t unused) {
    (void)unused;
    return constant_of(result_of(function), job->target->has_fma);
}

// Uses the same vector instruction as the fast path does, since a scalar one may give a different estimate.
static Value estimate_rsqrt(Job *job, Value function, size_t unused) {
    (void)unused;
    Builder b = job->builder;
    Value packet = build_splat(b, LLVMGetParam(function, 0), job->target->vector_bits / 32);
    return LLVMBuildExtractElement(b, target_build_rsqrt_estimate(job->target, b, packet), constant32(b, 0), "");
}

static const Primitive primitives[] = {
    {GLOBAL_ID_PRIMITIVE, read_item, offsetof(WeftItem, global_id)},
    {LOCAL_ID_PRIMITIVE, read_item, offsetof(WeftItem, local_id)},
    {LANE_PRIMITIVE, read_item, offsetof(WeftItem, lane)},
    {SUB_GROUP_ID_PRIMITIVE, read_item, offsetof(WeftItem, sub_group_id)},
    {GROUP_ID_PRIMITIVE, read_group, offsetof(WeftGroup, id)},
    {LOCAL_SIZE_PRIMITIVE, read_group, offsetof(WeftGroup, size)},
    {ENQUEUED_LOCAL_SIZE_PRIMITIVE, read_group, offsetof(WeftGroup, launch.group_size)},
    {GLOBAL_SIZE_PRIMITIVE, read_group, offsetof(WeftGroup, launch.global_size)},
    {GLOBAL_OFFSET_PRIMITIVE, read_group, offsetof(WeftGroup, launch.global_offset)},
    {GROUP_COUNT_PRIMITIVE, read_group, offsetof(WeftGroup, launch.group_count)},
    {LAUNCH_PRIMITIVE, point_into_group, offsetof(WeftGroup, launch)},
    {WORKER_PRIMITIVE, point_into_group, offsetof(WeftGroup, worker)},
    {LOCAL_VARIABLE_PRIMITIVE, find_local_variable, offsetof(WeftGroup, worker.local_memory)},
    {COLLECTIVE_SLOT_PRIMITIVE, find_collective_slot, offsetof(WeftGroup, worker.collective)},
    {BARRIER_PRIMITIVE, call_service, offsetof(WeftPlainServices, barrier)},
    {LOCK_STEP_PRIMITIVE, call_service, offsetof(WeftPlainServices, lock_step)},
    {POLL_PRIMITIVE, call_service, offsetof(WeftPlainServices, poll)},
    {RECONVERGE_PRIMITIVE, call_lanes, 0},
    {SUB_GROUP_BARRIER_PRIMITIVE, call_lanes, 0},
    {BALLOT_PRIMITIVE, call_lanes, 0},
    {SHUFFLE_PREFIX, call_lanes, 0},
    {REDUCE_PREFIX, call_lanes, 0},
    {SCAN_PREFIX, call_lanes, 0},
    {IMAGE_FORMAT_PRIMITIVE, read_image, offsetof(WeftImage, format)},
    {LANE_COUNT_PRIMITIVE, count_lanes, 0},
    {HAS_FMA_PRIMITIVE, has_fma, 0},
    {RSQRT_ESTIMATE_PRIMITIVE, estimate_rsqrt, 0},
};

static const Primitive *find_primitive(const char *name) {
    for (const Primitive *primitive = primitives; primitive < primitives + COUNT_OF(primitives); primitive++) {
        size_t length = strlen(primitive->name);
        if (!strncmp(name, primitive->name, length) && (!name[length] || name[length - 1] == '_')) return primitive;
    }
    return NULL;
}

void define_primitives(Job *job) {
    assert(!job->stack_size && "size_stack must see all code");
    FOR_EACH_FUNCTION (function, job->module) {
        const Primitive *primitive = LLVMIsDeclaration(function) ? find_primitive(name_of(function)) : NULL;
        if (!primitive) continue;
        LLVMSetLinkage(function, LLVMInternalLinkage);
        LLVMPositionBuilderAtEnd(job->builder, LLVMAppendBasicBlockInContext(job->context, function, ""));
        LLVMSetCurrentDebugLocation2(job->builder, NULL);
        LLVMBuildRet(job->builder, primitive->build(job, function, primitive->detail));
    }
}
