// Builds a function's control-flow graph, finds its dominators and loops, and puts its blocks in nested order.
//
// Dominators follow Cooper, Harvey and Kennedy, "A Simple, Fast Dominance Algorithm" (2001). Until `nest` runs, a
// block's index is its position in reverse postorder, and its parent is its immediate dominator.
#include "compiler/ir/flow.h"

static Block *discover(Arena *arena, Flow *flow, Label label, List *postorder) {
    Block *block = block_at(flow, label);
    if (block) return block;
    block = ALLOCATE(arena, Block, 1);
    block->label = label;
    map_set(arena, &flow->by_label, label, block);
    Value terminator = LLVMGetBasicBlockTerminator(label);
    unsigned count = LLVMGetNumSuccessors(terminator);
    // Backwards, so that blocks come out in the source's order.
    for (unsigned i = count; i--;)
        discover(arena, flow, LLVMGetSuccessor(terminator, flow->is_mirrored ? count - 1 - i : i), postorder);
    for (unsigned i = 0; i < count; i++) {
        Block *successor = block_at(flow, LLVMGetSuccessor(terminator, i));
        list_add(arena, &block->successors, successor);
        list_add(arena, &successor->predecessors, block);
    }
    list_add(arena, postorder, block);
    return block;
}

static Block *common_dominator(Block *a, Block *b) {
    while (a != b)
        if (a->index > b->index)
            a = a->parent;
        else
            b = b->parent;
    return a;
}

// One sweep is enough, as the back edges of a reducible graph change no dominator.
static void find_dominators(Flow *flow) {
    FOR_EACH_BLOCK (block, flow)
        FOR_EACH (Block *, predecessor, block->predecessors)
            if (predecessor->index < block->index)
                block->parent = block->parent ? common_dominator(block->parent, predecessor) : predecessor;
}

// Walks back from the latches. `outer` links each header to that of the loop around it.
static void claim_for_loop(Block *header, Block *block, Block **outer) {
    if (block->loop) {
        for (block = block->loop; outer[block->index];) block = outer[block->index];
        if (block == header) return;
        outer[block->index] = header;
    } else {
        block->loop = header;
    }
    FOR_EACH (Block *, predecessor, block->predecessors) claim_for_loop(header, predecessor, outer);
}

static bool loop_holds(const Block *header, const Block *block, Block **outer) {
    Block *loop = block->loop;
    while (loop && loop != header) loop = outer[loop->index];
    return loop;
}

static void find_loops(Arena *arena, Flow *flow) {
    Block **outer = ALLOCATE(arena, Block *, flow->count);
    for (unsigned i = flow->count; i--;) {
        Block *header = flow->blocks[i];
        FOR_EACH (Block *, latch, header->predecessors) {
            if (latch->index < i) continue;
            assert(common_dominator(header, latch) == header && "the control flow is reducible");
            header->loop = header;
            claim_for_loop(header, latch, outer);
        }
    }
    FOR_EACH_BLOCK_IN (block, flow, 1, flow->count) {
        while (block->parent->loop && !loop_holds(block->parent->loop, block, outer))
            block->parent = block->parent->loop->parent;
        block->loop_depth = block->parent->loop_depth + is_header(block);
    }
}

// A preorder walk of the tree, with siblings in reverse postorder.
static void nest(Arena *arena, Flow *flow) {
    unsigned *size = ALLOCATE(arena, unsigned, flow->count);
    for (unsigned i = flow->count; size[--i]++, i;) size[flow->blocks[i]->parent->index] += size[i];
    Block **nested = ALLOCATE(arena, Block *, flow->count);
    for (unsigned i = 0; i < flow->count; i++) {
        Block *block = flow->blocks[i];
        if (block->parent) {
            block->index = block->parent->end;
            block->parent->end += size[i];
        }
        block->end = block->index + 1;
        nested[block->index] = block;
    }
    flow->blocks = nested;
}

static Flow in_reverse_postorder(Arena *arena, Value function, bool is_mirrored) {
    Flow flow = {.is_mirrored = is_mirrored};
    List postorder = {0};
    discover(arena, &flow, LLVMGetEntryBasicBlock(function), &postorder);
    flow.blocks = ALLOCATE(arena, Block *, postorder.count);
    while (postorder.count) {
        Block *block = list_pop(&postorder);
        block->index = flow.count;
        flow.blocks[flow.count++] = block;
    }
    find_dominators(&flow);
    return flow;
}

List irreducible_edges(Arena *arena, Value function) {
    Flow flow = in_reverse_postorder(arena, function, false);
    List edges = {0};
    FOR_EACH_BLOCK (block, &flow)
        FOR_EACH (Block *, successor, block->successors) {
            if (successor->index > block->index || common_dominator(successor, block) == successor) continue;
            Edge *edge = ALLOCATE(arena, Edge, 1);
            *edge = (Edge){LLVMGetBasicBlockTerminator(block->label), successor_index};
            list_add(arena, &edges, edge);
        }
    return edges;
}

static Flow in_nested_order(Arena *arena, Value function, bool is_mirrored) {
    Flow flow = in_reverse_postorder(arena, function, is_mirrored);
    find_loops(arena, &flow);
    nest(arena, &flow);
    return flow;
}

Flow find_flow(Arena *arena, Value function) { return in_nested_order(arena, function, false); }

Flow find_mirrored_flow(Arena *arena, Value function) { return in_nested_order(arena, function, true); }

bool runs_in_every_iteration(const Block *loop, const Block *block) {
    FOR_EACH (Block *, latch, loop->predecessors)
        if (latch != loop->parent && !encloses(block, latch)) return false;
    return true;
}

List backward_jumps(Arena *arena, Value function) {
    List jumps = {0};
    Map seen = {0};
    FOR_EACH_LABEL (label, function) {
        map_set(arena, &seen, label, label);
        Value jump = LLVMGetBasicBlockTerminator(label);
        bool goes_back = false;
        for (unsigned i = 0; i < LLVMGetNumSuccessors(jump); i++)
            goes_back |= map_get(&seen, LLVMGetSuccessor(jump, i)) != NULL;
        if (goes_back) list_add(arena, &jumps, jump);
    }
    return jumps;
}
