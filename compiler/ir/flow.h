// A function's control-flow graph, with its dominator tree and its loops. The graph must be reducible.
//
// The blocks are numbered in nested order. That is a topological order, apart from back edges, in which a block is
// followed at once by all of its descendants. So "is X inside this loop?" is a comparison of indices.
//
// A block's parent is its immediate dominator, with one difference: seen from outside, a loop counts as a single node.
// A loop's exits are therefore children of its preheader, and the descendants of a header are exactly its loop.
//
//     0  entry
//     1      header          for (...) {
//     2          then            if (...) ...;
//     3          latch       }
//     4      exit
#pragma once

#include "compiler/base/arena.h"
#include "compiler/ir/ir.h"

typedef struct Block Block;
struct Block {
    Label label;
    unsigned index;
    unsigned end; // the index after its last descendant
    Block *parent;
    Block *loop; // the header of the innermost loop that holds it; a header's descendants are its loop
    unsigned loop_depth;
    List predecessors, successors;
};

typedef struct Flow {
    Block **blocks;
    unsigned count;
    Map by_label;
    bool is_mirrored;
} Flow;

// One of the ways out of a block.
typedef struct Edge {
    Value jump;
    unsigned index; // among its successors
} Edge;

// The edges that close a cycle at a block which is not the cycle's only entry.
List irreducible_edges(Arena *arena, Value function);
static inline bool is_reducible(Arena *arena, Value function) { return !irreducible_edges(arena, function).count; }

Flow find_flow(Arena *arena, Value function);
// Another nested order, in which the arms of each branch come the other way round.
Flow find_mirrored_flow(Arena *arena, Value function);

// The terminators that can jump to a block that is laid out no later than their own. Every cycle has one.
List backward_jumps(Arena *arena, Value function);

// Whether the block is on every way from the loop's header back to it. Requires that the loop has a preheader.
bool runs_in_every_iteration(const Block *loop, const Block *block);

static inline Block *block_at(const Flow *flow, Label label) { return map_get(&flow->by_label, label); }
static inline Block *block_of(const Flow *flow, Value instruction) {
    return block_at(flow, LLVMGetInstructionParent(instruction));
}
static inline bool is_header(const Block *block) { return block->loop == block; }
static inline bool encloses(const Block *ancestor, const Block *block) {
    return ancestor->index <= block->index && block->index < ancestor->end;
}
// Whether the value is computed in the block or one of its descendants.
static inline bool defines(const Flow *flow, const Block *ancestor, Value value) {
    return LLVMIsAInstruction(value) && encloses(ancestor, block_of(flow, value));
}

#define FOR_EACH_BLOCK_IN(block, flow, first, end)                                                                     \
    for (Block **block##_at = (flow)->blocks + (first), *block;                                                        \
         block##_at < (flow)->blocks + (end) && (block = *block##_at); block##_at++)
#define FOR_EACH_BLOCK(block, flow) FOR_EACH_BLOCK_IN (block, flow, 0, (flow)->count)
#define FOR_EACH_ENCLOSED(block, flow, ancestor) FOR_EACH_BLOCK_IN (block, flow, (ancestor)->index, (ancestor)->end)

static inline Block *child_at(const Flow *flow, const Block *block, unsigned index) {
    return index < block->end ? flow->blocks[index] : NULL;
}
#define FOR_EACH_CHILD(child, flow, block)                                                                             \
    for (Block *child = child_at(flow, block, (block)->index + 1); child; child = child_at(flow, block, child->end))
