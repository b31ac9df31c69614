#include "compiler/analysis/linearisation.h"

#include "compiler/bridge/transforms.h"

static Waiters merge(Arena *arena, Waiters a, Waiters b) {
    if (!a.count || !b.count) return a.count ? a : b;
    Waiters merged = {ALLOCATE(arena, Waiter, a.count + b.count), 0};
    for (unsigned i = 0, j = 0; i < a.count || j < b.count;) {
        bool from_a = j == b.count || (i < a.count && a.items[i].block->index <= b.items[j].block->index);
        Waiter next = from_a ? a.items[i++] : b.items[j++];
        if (from_a && j < b.count && b.items[j].block == next.block) {
            next.since = MAX(next.since, b.items[j].since);
            j++;
        }
        merged.items[merged.count++] = next;
    }
    return merged;
}

static Waiters with_waiter(Arena *arena, Waiters waiters, Block *block, unsigned since) {
    Waiter *waiter = ALLOCATE(arena, Waiter, 1);
    *waiter = (Waiter){block, since};
    return merge(arena, waiters, (Waiters){waiter, 1});
}

bool is_waited_at(const Visit *visit, const Block *block) {
    for (unsigned i = 0; i < visit->waiting.count; i++)
        if (visit->waiting.items[i].block == block) return true;
    return false;
}

Block *next_visit(const Visit *visit, Block *target) {
    Block *first = visit->waiting.count ? visit->waiting.items[0].block : NULL;
    return !first || (target && target->index < first->index) ? target : first;
}

Block *next_after_divergence(const Visit *visit, const Block *block) {
    Block *earliest = NULL;
    FOR_EACH (Block *, successor, block->successors)
        if (!is_back_edge(block, successor) && (!earliest || successor->index < earliest->index)) earliest = successor;
    return next_visit(visit, earliest);
}

// `occupied` is a block that is known to have lanes, or null.
static void go_on(Arena *arena, Visit *visits, Waiters owed, const Block *occupied) {
    Visit *next = &visits[owed.items[0].block->index];
    next->waiting = merge(arena, next->waiting, (Waiters){owed.items + 1, owed.count - 1});
    next->may_be_empty |= owed.items[0].block != occupied;
}

// Inside the loop these lanes count as gone before the header; after it, as gone since the preheader.
static bool carry_round(Arena *arena, Visit *visits, const Block *header, Waiters waiting) {
    Waiters *carried = &visits[header->index].carried;
    unsigned known = carried->count, preheader = header->parent->index;
    for (unsigned i = 0; i < waiting.count; i++)
        if (waiting.items[i].since >= preheader)
            *carried = with_waiter(arena, *carried, waiting.items[i].block, preheader);
    return carried->count != known;
}

// Running such a block with no lanes costs less than testing for them.
static bool is_harmless(const Block *block) {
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

static void choose_mask(Visit *visit, const Block *block) {
    for (unsigned i = 0; i < visit->waiting.count; i++)
        visit->has_own_mask |= visit->waiting.items[i].since >= block->parent->index;
    visit->may_be_empty &= visit->has_own_mask && !is_header(block);
    visit->is_guarded = visit->may_be_empty && !is_harmless(block);
}

void begin_schedule(Visit *visits, const Flow *flow) {
    for (Visit *visit = visits; visit < visits + flow->count; visit++)
        *visit = (Visit){.waiting = visit->carried, .carried = visit->carried, .mixes_lanes = visit->mixes_lanes};
}

bool schedule_block(Arena *arena, Visit *visits, Block *block, bool diverges) {
    Visit *visit = &visits[block->index];
    choose_mask(visit, block);
    if (visit->is_guarded) go_on(arena, visits, visit->waiting, NULL);
    visit->diverges = diverges || (visit->may_be_empty && !visit->is_guarded);

    Waiters owed = visit->waiting;
    Block *header = NULL;
    FOR_EACH (Block *, successor, block->successors) {
        visits[successor->index].mixes_lanes |= is_waited_at(visit, successor);
        if (is_back_edge(block, successor))
            header = successor;
        else if (visit->diverges)
            owed = with_waiter(arena, owed, successor, block->index);
        else
            go_on(arena, visits, with_waiter(arena, owed, successor, block->index), successor);
    }
    if (visit->diverges) go_on(arena, visits, owed, NULL);
    return header && carry_round(arena, visits, header, owed);
}
