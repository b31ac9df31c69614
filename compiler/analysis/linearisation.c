// Works out, block by block, which later blocks have lanes waiting to run them, and from that which blocks need a mask
// of their own or a test for being empty. The divergence analysis calls it in each sweep. linearisation.h explains the
// method.
#include "compiler/analysis/linearisation.h"

#include "compiler/bridge/transforms.h"

static Deferrals merge(Arena *arena, Deferrals a, Deferrals b) {
    if (!a.count || !b.count) return a.count ? a : b;
    Deferrals merged = {ALLOCATE(arena, Deferral, a.count + b.count), 0};
    for (unsigned i = 0, j = 0; i < a.count || j < b.count;) {
        bool from_a = j == b.count || (i < a.count && a.items[i].block->index <= b.items[j].block->index);
        Deferral next = from_a ? a.items[i++] : b.items[j++];
        if (from_a && j < b.count && b.items[j].block == next.block) {
            next.since = MAX(next.since, b.items[j].since);
            j++;
        }
        merged.items[merged.count++] = next;
    }
    return merged;
}

static Deferrals with_deferral(Arena *arena, Deferrals deferrals, Block *block, unsigned since) {
    Deferral *deferral = ALLOCATE(arena, Deferral, 1);
    *deferral = (Deferral){block, since};
    return merge(arena, deferrals, (Deferrals){deferral, 1});
}

bool is_deferred(const BlockSchedule *schedule, const Block *block) {
    for (unsigned i = 0; i < schedule->deferred.count; i++)
        if (schedule->deferred.items[i].block == block) return true;
    return false;
}

Block *next_block(const BlockSchedule *schedule, Block *target) {
    Block *first = schedule->deferred.count ? schedule->deferred.items[0].block : NULL;
    return !first || (target && target->index < first->index) ? target : first;
}

Block *next_after_divergence(const BlockSchedule *schedule, const Block *block) {
    Block *earliest = NULL;
    FOR_EACH (Block *, successor, block->successors)
        if (!is_back_edge(block, successor) && (!earliest || successor->index < earliest->index)) earliest = successor;
    return next_block(schedule, earliest);
}

// Plans a jump to the first of the pending blocks, which takes over the rest as its deferrals. `occupied` is a block
// that is known to have lanes, or null.
static void jump_to_earliest(Arena *arena, BlockSchedule *schedules, Deferrals pending, const Block *occupied) {
    assert(pending.count && "lanes always have a block to go to");
    BlockSchedule *next = &schedules[pending.items[0].block->index];
    next->deferred = merge(arena, next->deferred, (Deferrals){pending.items + 1, pending.count - 1});
    next->may_be_empty |= pending.items[0].block != occupied;
}

// Lanes that left the loop in this iteration are still deferred in the next, as if the preheader had deferred them.
// Returns true if that is news to the header.
static bool carry_over_back_edge(Arena *arena, BlockSchedule *schedules, const Block *header, Deferrals deferred) {
    Deferrals *carried = &schedules[header->index].carried;
    unsigned known = carried->count, preheader = header->parent->index;
    for (unsigned i = 0; i < deferred.count; i++)
        if (deferred.items[i].since >= preheader)
            *carried = with_deferral(arena, *carried, deferred.items[i].block, preheader);
    return carried->count != known;
}

// Running such a block with no lanes costs less than testing for them.
static bool is_cheap_to_speculate(const Block *block) {
    enum { MOST_INSTRUCTIONS = 8 };
    if (block->end != block->index + 1 || block->successors.count != 1) return false;
    if (is_back_edge(block, block->successors.items[0])) return false;
    unsigned count = 0;
    FOR_EACH_IN_BLOCK (instruction, block->label) {
        if (LLVMIsAPHINode(instruction) || LLVMIsATerminatorInst(instruction)) continue;
        if (++count > MOST_INSTRUCTIONS || pointer_of(instruction) || !bridge_is_speculatable(instruction))
            return false;
    }
    return true;
}

static void choose_mask(BlockSchedule *schedule, const Block *block) {
    for (unsigned i = 0; i < schedule->deferred.count; i++)
        schedule->has_own_mask |= schedule->deferred.items[i].since >= block->parent->index;
    schedule->may_be_empty &= schedule->has_own_mask && !is_header(block);
    schedule->is_guarded = schedule->may_be_empty && !is_cheap_to_speculate(block);
}

void begin_schedule(BlockSchedule *schedules, const Flow *flow) {
    for (BlockSchedule *schedule = schedules; schedule < schedules + flow->count; schedule++)
        *schedule = (BlockSchedule){
            .deferred = schedule->carried, .carried = schedule->carried, .mixes_lanes = schedule->mixes_lanes};
}

bool schedule_block(Arena *arena, BlockSchedule *schedules, Block *block, bool diverges) {
    BlockSchedule *schedule = &schedules[block->index];
    assert((!schedule->deferred.count || schedule->deferred.items[0].block->index > block->index) &&
           "no deferred block is jumped over");
    choose_mask(schedule, block);
    if (schedule->is_guarded) jump_to_earliest(arena, schedules, schedule->deferred, NULL);
    schedule->diverges = diverges || (schedule->may_be_empty && !schedule->is_guarded);

    Deferrals pending = schedule->deferred;
    Block *header = NULL;
    FOR_EACH (Block *, successor, block->successors) {
        schedules[successor->index].mixes_lanes |= is_deferred(schedule, successor);
        if (is_back_edge(block, successor))
            header = successor;
        else if (schedule->diverges)
            pending = with_deferral(arena, pending, successor, block->index);
        else
            jump_to_earliest(arena, schedules, with_deferral(arena, pending, successor, block->index), successor);
    }
    if (schedule->diverges) jump_to_earliest(arena, schedules, pending, NULL);
    return header && carry_over_back_edge(arena, schedules, header, pending);
}
