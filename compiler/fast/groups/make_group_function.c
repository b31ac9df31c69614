// Builds the group function, which is what the driver calls, and inlines the vectorised regions into it:
//
//     void kernel(launch, worker, first_tile, tile_count) {
//         load the kernel's arguments;
//         for each tile:
//             for (region = 0; region != NO_REGION; region = state.next_region)
//                 for each plane, row and packet of the tile:
//                     run the region for that packet;
//     }
//
// A tile is a work-group, or any box of work-items if the kernel cannot tell where groups begin. The pass also exports
// the WeftCode record that describes the function. Guarantees that job->kernel is the group function.
#include "compiler/fast/groups/passes.h"
#include "compiler/fast/packets/frame.h"
#include "compiler/fast/regions/region.h"
#include "compiler/fast/regions/saved_value.h"
#include "compiler/fast/regions/yield.h"
#include "compiler/job/code_record.h"
#include "compiler/job/llvm_passes.h"

#include <stddef.h>

typedef struct Group {
    Job *job;
    Builder b;
    Value *arguments; // for the next call of a region
    unsigned argument_count;
    Value launch, private_memory;
    Value origin[3], size[3]; // of the tile
    const Region *region;     // that is being built
    Value iterations;         // a variable that counts the tile's regions, if the group may wait across barriers
    List calls;
} Group;

static Value load_field(Builder b, Type type, Value record, size_t offset) {
    return build_load(b, type, build_field(b, record, (int64_t)offset), 1);
}

static Value launch_size(const Group *group, size_t array, unsigned dimension) {
    return load_field(group->b, integer_type(group->b, 64), group->launch, array + dimension * sizeof(uint64_t));
}

// A suspended packet has its own copy of the stack frame, so a kernel that yields keeps the group's state before its
// frames instead.
static uint64_t state_room(const Job *job) {
    return job->waiting.within_regions ? round_up(job->state_size, WEFT_ALIGNMENT) : 0;
}

static void load_launch(Group *group, Value worker) {
    static const size_t arrays[] = {[ITEM_ENQUEUED_SIZE] = offsetof(WeftLaunch, group_size),
                                    [ITEM_GLOBAL_SIZE] = offsetof(WeftLaunch, global_size),
                                    [ITEM_GLOBAL_OFFSET] = offsetof(WeftLaunch, global_offset),
                                    [ITEM_GROUP_COUNT] = offsetof(WeftLaunch, group_count)};
    Builder b = group->b;
    Value *arguments = group->arguments;
    for (unsigned i = ITEM_ENQUEUED_SIZE; i < ITEM_LANE; i++) {
        arguments[i] = known_item_parameter(group->job, i);
        if (!arguments[i]) arguments[i] = launch_size(group, arrays[i - i % 3], i % 3);
    }
    arguments[ITEM_LANE] = constant64(b, 0);
    arguments[ITEM_LAUNCH] = group->launch;
    arguments[ITEM_WORKER] = worker;
    arguments[ITEM_LOCAL_MEMORY] =
        load_field(b, pointer_type(b, SPACE_LOCAL), worker, offsetof(WeftWorker, local_memory));
    arguments[ITEM_COLLECTIVE_SLOT] = LLVMBuildAddrSpaceCast(
        b, build_field(b, worker, offsetof(WeftWorker, collective)), pointer_type(b, SPACE_LOCAL), "");
    Value memory = load_field(b, pointer_type(b, SPACE_PRIVATE), worker, offsetof(WeftWorker, private_memory));
    uint64_t room = state_room(group->job);
    arguments[ITEM_STATE] =
        room ? memory : build_variable(b, LLVMArrayType2(integer_type(b, 64), group->job->state_size / 8));
    group->private_memory = build_field(b, memory, (int64_t)room);
}

static void load_arguments(Group *group) {
    Builder b = group->b;
    const KernelDescription *description = &group->job->description;
    const Region *first = group->job->regions.items[0];
    Value block = load_field(b, pointer_type(b, SPACE_CONSTANT), group->launch, offsetof(WeftLaunch, arguments));
    for (unsigned i = 0; i < description->argument_count; i++) {
        const ArgumentDescription *argument = &description->arguments[i];
        Type type = LLVMTypeOf(LLVMGetParam(first->function, ITEM_ARGUMENTS + i));
        Value value = build_field(b, block, argument->offset);
        if (argument->kind == ARGUMENT_LOCAL)
            value = build_offset(b, group->arguments[ITEM_LOCAL_MEMORY], build_load(b, integer_type(b, 64), value, 8));
        else if (argument->kind != ARGUMENT_VALUE || !is_pointer(type))
            value = build_load(b, type, value, 1);
        group->arguments[ITEM_ARGUMENTS + i] = value;
    }
}

// A counted loop that runs at least once.
typedef struct Loop {
    Value index, limit;
    Value step;
} Loop;

static Loop open_loop(Builder b, const char *name, Value limit, unsigned step) {
    Loop loop = {constant64(b, 0), limit, constant64(b, step)};
    int64_t known;
    if (is_constant_integer(limit, &known) && known <= step) return loop;
    Label before = LLVMGetInsertBlock(b), body = add_label(b, name);
    LLVMBuildBr(b, body);
    LLVMPositionBuilderAtEnd(b, body);
    loop.index = LLVMBuildPhi(b, LLVMTypeOf(limit), name);
    add_incoming(loop.index, constant64(b, 0), before);
    return loop;
}

static void close_loop(Builder b, Loop loop) {
    if (LLVMIsConstant(loop.index)) return;
    Value next = LLVMBuildNUWAdd(b, loop.index, loop.step, "");
    LLVMSetNSW(next, true);
    add_incoming(loop.index, next, LLVMGetInsertBlock(b));
    Label after = add_label(b, "");
    LLVMBuildCondBr(b, LLVMBuildICmp(b, LLVMIntULT, next, loop.limit, ""), LLVMGetInstructionParent(loop.index), after);
    LLVMPositionBuilderAtEnd(b, after);
}

static void yield_if(Builder b, Value condition, WeftYieldReason reason, Value detail) {
    Label yield = add_label(b, "yield"), after = add_label(b, "");
    build_likely_branch(b, LLVMBuildNot(b, condition, ""), after, yield);
    LLVMPositionBuilderAtEnd(b, yield);
    build_yield(b, reason, detail, constant64(b, 0), 0);
    LLVMBuildBr(b, after);
    LLVMPositionBuilderAtEnd(b, after);
}

static void yield_on_flag(Group *group, size_t flag, WeftYieldReason reason) {
    Builder b = group->b;
    if (group->region->yields)
        yield_if(b, build_scheduler_flag(b, group->arguments[ITEM_WORKER], flag), reason, constant32(b, 0));
}

// Tells the driver now and then that the group is still running regions, since it may be waiting for another.
static void count_region(Group *group) {
    enum { PERIOD = 1024, ITERATIONS_PER_REGION = 16 }; // a region takes far longer than a tight loop's body
    Builder b = group->b;
    Value iterations = LLVMBuildAdd(b, LLVMBuildLoad2(b, integer_type(b, 64), group->iterations, ""),
                                    constant64(b, ITERATIONS_PER_REGION), "");
    LLVMBuildStore(b, iterations, group->iterations);
    yield_if(b,
             LLVMBuildIsNull(b, LLVMBuildAnd(b, iterations, constant64(b, PERIOD * ITERATIONS_PER_REGION - 1), ""), ""),
             WEFT_YIELD_GROUP_POLL, build_polling(b, iterations));
}

static void call_packet(Group *group, Value function, Value packet, Value lanes_left) {
    Builder b = group->b;
    Value *arguments = group->arguments;
    for (unsigned d = 0; d < 3; d++)
        arguments[ITEM_GLOBAL_ID + d] = LLVMBuildAdd(b, group->origin[d], arguments[ITEM_LOCAL_ID + d], "");
    arguments[ITEM_PACKET] = packet;
    arguments[ITEM_LANES_LEFT] =
        BUILD_INTRINSIC(b, "llvm.umin", LLVMTypeOf(packet), lanes_left, constant64(b, group->job->packing.width));
    Value frame =
        LLVMBuildMul(b, packet, constant64(b, keeps_frames(group->job) ? (int64_t)frame_size(group->job) : 0), "");
    arguments[ITEM_FRAME] = build_offset(b, group->private_memory, frame);
    list_add(&group->job->arena, &group->calls, build_call(b, function, arguments));
    yield_on_flag(group, offsetof(WeftScheduler, is_split), WEFT_YIELD_END_PACKET);
}

static void run_row(Group *group, Value function, Value row, Value length) {
    Builder b = group->b;
    const Packing *packing = &group->job->packing;
    Value width = constant64(b, packing->width);
    Value row_packets = LLVMBuildUDiv(b, LLVMBuildAdd(b, length, constant64(b, packing->width - 1), ""), width, "");
    Value first = LLVMBuildMul(b, row, row_packets, "");
    Loop packets = open_loop(b, "packet", length, packing->width);
    group->arguments[ITEM_LOCAL_ID + packing->dimension] =
        packing->follows_linear_id ? constant64(b, 0) : packets.index;
    call_packet(group, function, LLVMBuildAdd(b, first, LLVMBuildExactUDiv(b, packets.index, width, ""), ""),
                LLVMBuildSub(b, length, packets.index, ""));
    if (!packing->follows_linear_id && keeps_frames(group->job)) {
        Value limit = load_field(b, LLVMTypeOf(length), group->arguments[ITEM_STATE], offsetof(GroupState, row_limit));
        packets.limit = BUILD_INTRINSIC(b, "llvm.umin", LLVMTypeOf(length), length, limit);
    }
    close_loop(b, packets);
}

// Gives the number of rows that it ran.
static Value run_jammed_rows(Group *group, const Region *region, Value row, Value length, Value rows_left) {
    Builder b = group->b;
    Value disagreement = build_field(b, group->arguments[ITEM_STATE], offsetof(GroupState, rows_disagree));
    Value counts[] = {constant64(b, region->jammed_rows), constant64(b, 1)};
    Label jammed = add_label(b, "joined"), single = add_label(b, "single"), done = add_label(b, ""), ends[2];
    LLVMBuildStore(b, constant32(b, false), disagreement);
    build_likely_branch(b, LLVMBuildICmp(b, LLVMIntUGE, rows_left, counts[0], ""), jammed, single);
    LLVMPositionBuilderAtEnd(b, jammed);
    run_row(group, region->jammed, row, length);
    build_likely_branch(b, LLVMBuildIsNull(b, LLVMBuildLoad2(b, integer_type(b, 32), disagreement, ""), ""), done,
                        single);
    ends[0] = LLVMGetInsertBlock(b);
    LLVMPositionBuilderAtEnd(b, single);
    run_row(group, region->function, row, length);
    LLVMBuildBr(b, done);
    ends[1] = LLVMGetInsertBlock(b);
    LLVMPositionBuilderAtEnd(b, done);
    Value count = LLVMBuildPhi(b, LLVMTypeOf(row), "");
    LLVMAddIncoming(count, counts, ends, 2);
    return count;
}

static void run_packets(Group *group, const Region *region) {
    Builder b = group->b;
    const Packing *packing = &group->job->packing;
    unsigned middle = row_dimension(group->job), outer = 3 - packing->dimension - middle;
    Value length = group->size[packing->dimension], height = group->size[middle], one = constant64(b, 1);
    if (packing->follows_linear_id)
        length = LLVMBuildMul(b, length, LLVMBuildMul(b, height, group->size[outer], ""), "");
    Loop planes = open_loop(b, "plane", packing->follows_linear_id ? one : group->size[outer], 1);
    Loop rows = open_loop(b, "row", packing->follows_linear_id ? one : height, 1);
    group->arguments[ITEM_LOCAL_ID + outer] = planes.index;
    group->arguments[ITEM_LOCAL_ID + middle] = rows.index;
    Value row = LLVMBuildAdd(b, LLVMBuildMul(b, planes.index, height, ""), rows.index, "");
    if (region->jammed)
        rows.step = run_jammed_rows(group, region, row, length, LLVMBuildSub(b, height, rows.index, ""));
    else
        run_row(group, region->function, row, length);
    close_loop(b, rows);
    close_loop(b, planes);
}

static void run_regions(Group *group) {
    Job *job = group->job;
    Builder b = group->b;
    Value state = group->arguments[ITEM_STATE];
    Label *labels = ALLOCATE(&job->arena, Label, job->regions.count), done = add_label(b, "tile.done");
    Label any_region = NULL;
    FOR_EACH (Region *, region, job->regions) labels[region->number] = add_label(b, "region");
    if (job->waiting.across_barriers) {
        group->iterations = build_variable(b, integer_type(b, 64));
        LLVMBuildStore(b, constant64(b, 0), group->iterations);
    }
    LLVMBuildBr(b, labels[0]);
    FOR_EACH (Region *, region, job->regions) {
        LLVMPositionBuilderAtEnd(b, labels[region->number]);
        group->region = region;
        if (group->iterations) count_region(group);
        // Read before the first packet runs, as each packet writes the values for the next region.
        FOR_EACH (Saved *, saved, region->shared)
            group->arguments[group->argument_count + saved_index] =
                build_restore(b, saved->type, build_field(b, state, (int64_t)saved->offset), 1);
        LLVMBuildStore(b, constant32(b, NO_REGION), state);
        LLVMBuildStore(b, constant64(b, -1), build_field(b, state, offsetof(GroupState, row_limit)));
        run_packets(group, region);
        yield_on_flag(group, offsetof(WeftScheduler, has_suspended), WEFT_YIELD_END_REGION);
        // Regions that may each be followed by any other share one switch.
        bool leads_anywhere = region->successors.count >= job->regions.count;
        if (leads_anywhere && any_region) {
            LLVMBuildBr(b, any_region);
            continue;
        }
        if (leads_anywhere) {
            LLVMBuildBr(b, any_region = add_label(b, "any.region"));
            LLVMPositionBuilderAtEnd(b, any_region);
        }
        Value next =
            LLVMBuildSwitch(b, LLVMBuildLoad2(b, integer_type(b, 32), state, "next"), done, region->successors.count);
        FOR_EACH (Region *, successor, region->successors)
            if (successor->number) LLVMAddCase(next, constant32(b, successor->number), labels[successor->number]);
    }
    LLVMMoveBasicBlockAfter(done, LLVMGetInsertBlock(b));
    LLVMPositionBuilderAtEnd(b, done);
}

static void measure_tile(Group *group, unsigned dimension, Value tile, Value tile_size) {
    Builder b = group->b;
    const Job *job = group->job;
    Value *arguments = group->arguments, start = LLVMBuildMul(b, tile, tile_size, "");
    bool is_single = job->options.variant.extent[dimension] == WEFT_EXTENT_ONE;
    Value size =
        job->packing.has_any_tile && !is_single ? NULL : known_item_parameter(job, ITEM_LOCAL_SIZE + dimension);
    if (!size)
        size = BUILD_INTRINSIC(b, "llvm.umin", LLVMTypeOf(tile), tile_size,
                               LLVMBuildSub(b, arguments[ITEM_GLOBAL_SIZE + dimension], start, ""));
    group->origin[dimension] = LLVMBuildAdd(b, arguments[ITEM_GLOBAL_OFFSET + dimension], start, "");
    group->size[dimension] = arguments[ITEM_LOCAL_SIZE + dimension] = size;
    arguments[ITEM_GROUP_ID + dimension] = tile;
}

static void run_tiles(Group *group, Value first, Value count) {
    Builder b = group->b;
    Type type = LLVMTypeOf(first);
    Value positions[3], counts[3], sizes[3];
    for (unsigned d = 0; d < 3; d++) {
        counts[d] = launch_size(group, offsetof(WeftLaunch, tile_count), d);
        sizes[d] = launch_size(group, offsetof(WeftLaunch, tile_size), d);
        positions[d] = build_variable(b, type);
        LLVMBuildStore(b, d < 2 ? LLVMBuildURem(b, first, counts[d], "") : first, positions[d]);
        first = LLVMBuildUDiv(b, first, counts[d], "");
    }
    Loop tiles = open_loop(b, "tile", count, 1);
    Value carry = constant64(b, 1);
    for (unsigned d = 0; d < 3; d++) {
        Value tile = known_item_parameter(group->job, ITEM_GROUP_ID + d);
        if (!tile) tile = LLVMBuildLoad2(b, type, positions[d], "");
        measure_tile(group, d, tile, sizes[d]);
        Value next = LLVMBuildAdd(b, tile, carry, ""), wraps = LLVMBuildICmp(b, LLVMIntEQ, next, counts[d], "");
        LLVMBuildStore(b, LLVMBuildSelect(b, wraps, constant64(b, 0), next, ""), positions[d]);
        carry = LLVMBuildZExt(b, wraps, type, "");
    }
    run_regions(group);
    close_loop(b, tiles);
}

static WeftCode describe_code(const Job *job) {
    WeftCode code = {.flags = job->packing.has_any_tile ? WEFT_CODE_ANY_TILE : 0,
                     .width = job->packing.width,
                     .lane_dimension = job->packing.dimension,
                     .jammed_rows = 1};
    code.private_size = state_room(job);
    if (keeps_frames(job))
        code.item_size = frame_size(job) / code.width;
    else
        code.private_size = frame_size(job);
    FOR_EACH (Region *, region, job->regions) code.jammed_rows = MAX(code.jammed_rows, region->jammed_rows);
    return code;
}

void make_group_function(Job *job) {
    assert(job->regions.count && "split_regions has run");
    Builder b = job->builder;
    Group group = {.job = job, .b = b, .argument_count = ITEM_ARGUMENTS + job->description.argument_count};
    unsigned most_shared = 0;
    FOR_EACH (Region *, region, job->regions) most_shared = MAX(most_shared, region->shared.count);
    group.arguments = ALLOCATE(&job->arena, Value, group.argument_count + most_shared);
    Type parameters[] = {item_parameter_type(b, ITEM_LAUNCH), item_parameter_type(b, ITEM_WORKER), integer_type(b, 64),
                         integer_type(b, 64)};
    job->kernel =
        LLVMAddFunction(job->module, job->kernel_name,
                        LLVMFunctionType(LLVMVoidTypeInContext(job->context), parameters, COUNT_OF(parameters), false));

    add_attribute(job->kernel, "nounwind", 0);
    target_adopt_function(job->target, job->kernel);
    LLVMPositionBuilderAtEnd(b, LLVMAppendBasicBlockInContext(job->context, job->kernel, "entry"));
    LLVMSetCurrentDebugLocation2(b, NULL);
    group.launch = LLVMGetParam(job->kernel, 0);
    load_launch(&group, LLVMGetParam(job->kernel, 1));
    load_arguments(&group);
    run_tiles(&group, LLVMGetParam(job->kernel, 2), LLVMGetParam(job->kernel, 3));
    LLVMBuildRetVoid(b);
    FOR_EACH (Value, call, group.calls) {
        Value callee = callee_of(call);
        inline_one_call(call);
        LLVMDeleteFunction(callee);
    }
    export_code(job, job->kernel, describe_code(job), NULL, 0);
    remove_unused_functions(job);
}
