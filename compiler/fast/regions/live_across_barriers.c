// Finds the values that are live across each barrier, and chooses one of three ways to get each to the other side:
//
// - It is computed again (rematerialised) if it is cheap integer arithmetic on ids and arguments. That keeps its shape,
//   so an address stays contiguous. In SSA form this is always safe: while a value is live, none of its operands is
//   redefined.
// - It is saved once, in the group's state, if it is the same for the whole group.
// - Otherwise every work-item saves its own, in the frame.
#include "compiler/bridge/transforms.h"
#include "compiler/fast/packets/frame.h"
#include "compiler/fast/regions/region.h"
#include "compiler/fast/regions/saved_value.h"

enum { HIGHEST_COST = 24, NEVER = HIGHEST_COST + 1 };

// The operation must be cheap, and give the same result whenever it runs, which a read of the clock does not.
static bool is_rematerialisable(Value value) {
    Type type = LLVMTypeOf(value);
    if (LLVMIsALoadInst(value)) return get_metadata(value, "invariant.load") && is_pointer(type);
    if (!is_integer(type) && !is_pointer(type)) return false;
    if (is_division(value)) return LLVMIsConstant(operand(value, 1));
    if (LLVMIsACallInst(value)) return intrinsic_of(value) && bridge_is_pure(value);
    return LLVMIsABinaryOperator(value) || LLVMIsACastInst(value) || LLVMIsAGetElementPtrInst(value) ||
           LLVMIsAICmpInst(value) || LLVMIsASelectInst(value) || LLVMIsAFreezeInst(value);
}

// It is better to save an index and rebuild the address: the index is smaller, and tells the vectoriser more.
static bool may_use_saved_operands(Value value) {
    LLVMOpcode opcode = opcode_of(value);
    return opcode == LLVMGetElementPtr || opcode == LLVMSExt || opcode == LLVMZExt || opcode == LLVMAddrSpaceCast;
}

static unsigned cost_of(LiveValues *live_values, Value value, unsigned depth) {
    if (!LLVMIsAInstruction(value)) return 0;
    unsigned *cost = map_get(&live_values->costs, value);
    if (cost) return *cost;
    unsigned sum = depth < HIGHEST_COST && is_rematerialisable(value) ? 1 : NEVER;
    for (unsigned i = 0; sum < NEVER && i < count_operands(value); i++) {
        Value source = operand(value, i);
        unsigned more = cost_of(live_values, source, depth + 1);
        bool is_free = is_uniform(shape_of(live_values->of_group, source)) || may_use_saved_operands(value);
        sum += more == NEVER && is_free ? 0 : more;
    }
    map_set(&live_values->job->arena, &live_values->costs, value,
            cost = ALLOCATE(&live_values->job->arena, unsigned, 1));
    return *cost = MIN(sum, NEVER);
}

static void allocate_slot(LiveValues *live_values, Value value) {
    Job *job = live_values->job;
    Saved *saved = ALLOCATE(&job->arena, Saved, 1);
    *saved = (Saved){
        .value = value, .type = LLVMTypeOf(value), .is_shared = is_uniform(shape_of(live_values->of_group, value))};
    uint64_t size = saved_size(job->builder, saved->type);
    if (saved->is_shared) {
        saved->offset = job->state_size;
        job->state_size += round_up(size, 8);
    } else {
        saved->offset = reserve_in_frame(job, size, MIN(8, alignment_at(8, size)));
    }
    map_set(&job->arena, &live_values->saved, value, saved);
}

// Operands come before their users in the list.
static void keep_alive(LiveValues *live_values, Region *region, Map *kept, Value value) {
    Arena *arena = &live_values->job->arena;
    if (!LLVMIsAInstruction(value) || map_get(kept, value)) return;
    map_set(arena, kept, value, value);
    if (cost_of(live_values, value, 0) < NEVER)
        for (unsigned i = 0; i < count_operands(value); i++) keep_alive(live_values, region, kept, operand(value, i));
    else if (!saved_as(live_values, value))
        allocate_slot(live_values, value);
    list_add(arena, &region->live, value);
}

typedef struct Search {
    LiveValues *live_values;
    Value *seen; // by block index: the last value found live on entry
    Map *kept;   // by region number
} Search;

static void mark_live_on_entry(Search *search, Value value, const Block *block) {
    if (block->label == LLVMGetInstructionParent(value) || search->seen[block->index] == value) return;
    search->seen[block->index] = value;
    Region *region = map_get(&search->live_values->regions, block);
    if (region) keep_alive(search->live_values, region, &search->kept[region->number], value);
    FOR_EACH (Block *, predecessor, block->predecessors) mark_live_on_entry(search, value, predecessor);
}

void find_live_values(LiveValues *live_values) {
    Job *job = live_values->job;
    const Flow *flow = &live_values->of_group->flow;
    Search search = {live_values, ALLOCATE(&job->arena, Value, flow->count),
                     ALLOCATE(&job->arena, Map, job->regions.count)};
    FOR_EACH_INSTRUCTION (value, job->kernel)
        FOR_EACH_USE (use, value) {
            Value user = LLVMGetUser(use);
            if (!LLVMIsAPHINode(user)) mark_live_on_entry(&search, value, block_of(flow, user));
            for (unsigned i = 0; LLVMIsAPHINode(user) && i < LLVMCountIncoming(user); i++)
                if (LLVMGetIncomingValue(user, i) == value)
                    mark_live_on_entry(&search, value, block_at(flow, LLVMGetIncomingBlock(user, i)));
        }
}
