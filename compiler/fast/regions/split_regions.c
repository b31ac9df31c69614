// Implements barriers, by cutting the item function into regions that each become a function of their own.
//
// A region is all the code that can be reached from one barrier, or from the start, without passing another. It
// restores the values that are live on entry, runs a copy of that code, and at the next barrier saves what it changed
// and names the region that follows. make_group_function later runs each region for all work-items before it starts the
// next. Code that several barriers lead to is copied into each of their regions, so barriers in loops and conditions
// need no special case:
//
//     t = in[x];                          region 0:  t = in[x];  save t, s = 4;  tile[l] = t;  next = 1;
//     for (s = 4; s; s /= 2) {
//         tile[l] = t;                    region 1:  restore t, s;  t += tile[l ^ s];  save t;  next = 2;
//         barrier();
//         t += tile[l ^ s];               region 2:  restore t, s;  s /= 2;
//         barrier();                                 if (s) { save s;  tile[l] = t;  next = 1; }
//     }                                              else out[x] = t;
//     out[x] = t;
//
// The method is that of Karrenberg and Hack, "Improving Performance of OpenCL on CPUs" (CC 2012).
//
// Where it is not proved that all work-items reach each barrier together, each one keeps the number of its own next
// region, and the lowest region runs first. A work-item that returns early then stays finished, as it would on a GPU.
//
// Requires normal form. Guarantees that job->regions replaces the item function, and that each region is in normal form
// and has no barrier.
#include "compiler/bridge/transforms.h"
#include "compiler/fast/packets/frame.h"
#include "compiler/fast/regions/passes.h"
#include "compiler/fast/regions/region.h"
#include "compiler/fast/regions/saved_value.h"
#include "compiler/job/llvm_passes.h"
#include "compiler/job/primitives.h"

#include <llvm-c/DebugInfo.h>

typedef struct Splitter {
    Job *job;
    Builder b;
    LiveValues live_values;
    bool has_divergent_barriers;
    uint64_t own_region_offset; // in the frame
} Splitter;

typedef struct Copy {
    Splitter *splitter;
    Region *region;
    List blocks;
    Map values;    // from the item function's values and blocks to the region's
    Map variables; // for values that are both restored and defined here
    Label exit;
    Value next; // a phi of region numbers, if each work-item keeps its own
} Copy;

static Region *region_at(const Splitter *splitter, const Block *block) {
    return map_get(&splitter->live_values.regions, block);
}

static Value in_copy(const Copy *copy, Value value) {
    Value variable = map_get(&copy->variables, value), mapped = map_get(&copy->values, value);
    return variable ? LLVMBuildLoad2(copy->splitter->b, LLVMTypeOf(value), variable, "") : mapped ? mapped : value;
}

static Label label_in_copy(const Copy *copy, Label label) { return map_get(&copy->values, label); }

static void reach(Copy *copy, Block *block) {
    Arena *arena = &copy->splitter->job->arena;
    if (label_in_copy(copy, block->label)) return;
    map_set(arena, &copy->values, block->label, add_label(copy->splitter->b, LLVMGetBasicBlockName(block->label)));
    list_add(arena, &copy->blocks, block);
}

static void save_in_frame(Job *job, Value value, uint64_t start) {
    build_save(job->builder, value, build_frame_address(job->builder, start), job->packing.width);
}

static Value restore_from_frame(Job *job, Type type, uint64_t start) {
    return build_restore(job->builder, type, build_frame_address(job->builder, start), job->packing.width);
}

static void declare_region(Copy *copy) {
    Job *job = copy->splitter->job;
    Region *region = copy->region;
    FOR_EACH (Value, value, region->live) {
        Saved *saved = saved_as(&copy->splitter->live_values, value);
        if (saved && saved->is_shared) list_add(&job->arena, &region->shared, saved);
    }
    unsigned count = LLVMCountParams(job->kernel);
    Type *types = ALLOCATE(&job->arena, Type, count + region->shared.count);
    LLVMGetParamTypes(LLVMGlobalGetValueType(job->kernel), types);
    FOR_EACH (Saved *, saved, region->shared) types[count + saved_index] = saved->type;
    region->function = LLVMAddFunction(
        job->module, "region",
        LLVMFunctionType(LLVMVoidTypeInContext(job->context), types, count + region->shared.count, false));
    copy_attributes(job->kernel, region->function);
    for (unsigned i = 0; i < count; i++) {
        Value parameter = LLVMGetParam(region->function, i);
        copy_attributes(item_parameter(job, i), parameter);
        set_name(parameter, name_of(item_parameter(job, i)));
        map_set(&job->arena, &copy->values, item_parameter(job, i), parameter);
    }
    FOR_EACH (Saved *, saved, region->shared)
        map_set(&job->arena, &copy->values, saved->value, LLVMGetParam(region->function, count + saved_index));
}

static Value copy_instruction(Copy *copy, Value instruction) {
    Builder b = copy->splitter->b;
    LLVMSetCurrentDebugLocation2(b, LLVMInstructionGetDebugLoc(instruction));
    if (LLVMIsAPHINode(instruction)) return LLVMBuildPhi(b, LLVMTypeOf(instruction), name_of(instruction));
    Value clone = LLVMInstructionClone(instruction);
    for (int i = 0; i < LLVMGetNumOperands(clone); i++)
        LLVMSetOperand(clone, i, in_copy(copy, operand(instruction, i)));
    LLVMInsertIntoBuilderWithName(b, clone, name_of(instruction));
    return clone;
}

static void restore(Copy *copy) {
    Splitter *splitter = copy->splitter;
    Job *job = splitter->job;
    FOR_EACH (Value, value, copy->region->live) {
        const Saved *saved = saved_as(&splitter->live_values, value);
        Value restored = !saved             ? copy_instruction(copy, value)
                         : saved->is_shared ? in_copy(copy, value)
                                            : restore_from_frame(job, saved->type, saved->offset);
        Shape shape = shape_of(splitter->live_values.of_packet, value);
        if (saved && LLVMIsALoadInst(restored) && is_linear(shape))
            set_annotation(restored, ANNOTATION_GUESS, shape.stride);
        map_set(&job->arena, &copy->values, value, restored);
        if (!label_in_copy(copy, LLVMGetInstructionParent(value))) continue;
        Value variable = build_variable(splitter->b, LLVMTypeOf(value));
        LLVMBuildStore(splitter->b, restored, variable);
        map_set(&job->arena, &copy->variables, value, variable);
    }
}

static void leave_for(Copy *copy, int64_t region) {
    Builder b = copy->splitter->b;
    if (copy->next)
        add_incoming(copy->next, constant32(b, region), LLVMGetInsertBlock(b));
    else if (region != NO_REGION)
        LLVMBuildStore(b, constant32(b, region), state_field(b, offsetof(GroupState, next_region)));
    LLVMBuildBr(b, copy->exit);
}

// Saves the values that the next region needs. Those that this region does not define are already in their slots.
static void save_for(Copy *copy, Region *next) {
    Splitter *splitter = copy->splitter;
    FOR_EACH (Value, value, next->live) {
        const Saved *saved = saved_as(&splitter->live_values, value);
        if (!saved || !label_in_copy(copy, LLVMGetInstructionParent(value))) continue;
        if (saved->is_shared)
            build_save(splitter->b, in_copy(copy, value), state_field(splitter->b, saved->offset), 1);
        else
            save_in_frame(splitter->job, in_copy(copy, value), saved->offset);
    }
    list_add(&splitter->job->arena, &copy->region->successors, next);
    leave_for(copy, next->number);
}

static void copy_block(Copy *copy, const Block *block) {
    Splitter *splitter = copy->splitter;
    Builder b = splitter->b;
    Arena *arena = &splitter->job->arena;
    LLVMPositionBuilderAtEnd(b, label_in_copy(copy, block->label));
    FOR_EACH_PHI (phi, block->label) map_set(arena, &copy->values, phi, copy_instruction(copy, phi));
    FOR_EACH_IN_BLOCK (instruction, block->label) {
        if (LLVMIsAReturnInst(instruction)) {
            leave_for(copy, NO_REGION);
        } else if (LLVMIsABranchInst(instruction) && region_at(splitter, block->successors.items[0])) {
            save_for(copy, region_at(splitter, block->successors.items[0]));
        } else if (!is_barrier(instruction)) {
            if (!LLVMIsAPHINode(instruction))
                map_set(arena, &copy->values, instruction, copy_instruction(copy, instruction));
            Value variable = map_get(&copy->variables, instruction);
            if (variable) LLVMBuildStore(b, map_get(&copy->values, instruction), variable);
        }
    }
}

static void connect_phis(Copy *copy, const Block *block) {
    FOR_EACH_PHI (phi, block->label)
        for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
            Label from = label_in_copy(copy, LLVMGetIncomingBlock(phi, i));
            if (!from) continue;
            position_before(copy->splitter->b, LLVMGetBasicBlockTerminator(from));
            add_incoming(map_get(&copy->values, phi), in_copy(copy, LLVMGetIncomingValue(phi, i)), from);
        }
}

// Leaves the builder where the work-items that take part go on.
static void build_entry_and_exit(Copy *copy) {
    Splitter *splitter = copy->splitter;
    Builder b = splitter->b;
    Type number = integer_type(b, 32);
    Label entry = LLVMGetInsertBlock(b);
    LLVMPositionBuilderAtEnd(b, copy->exit = add_label(b, "exit"));
    if (splitter->has_divergent_barriers) {
        copy->next = LLVMBuildPhi(b, number, "next");
        save_in_frame(splitter->job, copy->next, splitter->own_region_offset);
        LLVMBuildAtomicRMW(b, LLVMAtomicRMWBinOpUMin, state_field(b, offsetof(GroupState, next_region)), copy->next,
                           LLVMAtomicOrderingMonotonic, true);
    }
    LLVMBuildRetVoid(b);

    LLVMPositionBuilderAtEnd(b, entry);
    if (!splitter->has_divergent_barriers || !copy->region->number) return;
    Value own = restore_from_frame(splitter->job, number, splitter->own_region_offset);
    set_annotation(own, ANNOTATION_GUESS, 0);
    add_incoming(copy->next, own, entry);
    Label due = add_label(b, "due");
    LLVMBuildCondBr(b, LLVMBuildICmp(b, LLVMIntEQ, own, constant32(b, copy->region->number), ""), due, copy->exit);
    LLVMPositionBuilderAtEnd(b, due);
}

// Lists the region's blocks in postorder. Copying them in reverse meets each value before its uses.
static void order_blocks(Copy *copy, Block *block, Map *seen, List *postorder) {
    Arena *arena = &copy->splitter->job->arena;
    map_set(arena, seen, block, block);
    FOR_EACH (Block *, successor, block->successors)
        if (!map_get(seen, successor) && !region_at(copy->splitter, successor))
            order_blocks(copy, successor, seen, postorder);
    list_add(arena, postorder, block);
}

static void make_region(Splitter *splitter, Region *region) {
    Job *job = splitter->job;
    Copy copy = {.splitter = splitter, .region = region};
    declare_region(&copy);
    LLVMPositionBuilderAtEnd(splitter->b, LLVMAppendBasicBlockInContext(job->context, region->function, "entry"));
    LLVMSetCurrentDebugLocation2(splitter->b, NULL);
    List postorder = {0};
    order_blocks(&copy, region->start, &(Map){0}, &postorder);
    while (postorder.count) reach(&copy, list_pop(&postorder));
    build_entry_and_exit(&copy);
    restore(&copy);
    LLVMBuildBr(splitter->b, label_in_copy(&copy, region->start->label));
    FOR_EACH (Block *, block, copy.blocks) copy_block(&copy, block);
    FOR_EACH (Block *, block, copy.blocks) connect_phis(&copy, block);

    run_llvm_passes(job, region->function, "mem2reg,instsimplify,dce");
    normalise_function(job, region->function);
    FOR_EACH_INSTRUCTION (instruction, region->function) assert(!is_barrier(instruction));
}

static void add_region(Splitter *splitter, Block *start) {
    Job *job = splitter->job;
    Region *region = ALLOCATE(&job->arena, Region, 1);
    *region = (Region){.number = job->regions.count, .start = start};
    list_add(&job->arena, &job->regions, region);
    map_set(&job->arena, &splitter->live_values.regions, start, region);
    splitter->has_divergent_barriers |= !keeps_all_lanes(splitter->live_values.of_group, start);
}

void split_regions(Job *job) {
    FOR_EACH_INSTRUCTION (instruction, job->kernel)
        if (is_barrier(instruction)) bridge_split_block(instruction);
    Splitter splitter = {.job = job, .b = job->builder, .live_values = {.job = job}};
    splitter.live_values.of_group = analyse_divergence(&job->arena, job->kernel, SCOPE_GROUP);
    FOR_EACH_BLOCK (block, &splitter.live_values.of_group->flow)
        if (!block->index || is_barrier(LLVMGetFirstInstruction(block->label))) add_region(&splitter, block);
    job->state_size = sizeof(GroupState);
    if (job->regions.count > 1) {
        splitter.live_values.of_packet = analyse_divergence(&job->arena, job->kernel, SCOPE_PACKET);
        find_live_values(&splitter.live_values);
    }
    if (splitter.has_divergent_barriers) splitter.own_region_offset = reserve_in_frame(job, 4, 4);
    FOR_EACH (Region *, region, job->regions) make_region(&splitter, region);
    if (splitter.has_divergent_barriers)
        FOR_EACH (Region *, region, job->regions) region->successors = job->regions;
    LLVMDeleteFunction(job->kernel);
    job->kernel = NULL;
}
