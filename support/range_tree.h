// A set of address ranges, which do not overlap. Its nodes lie in their owners, so no operation needs memory or can
// fail. Each takes logarithmic time. The caller does the locking.
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef struct RangeNode {
    uintptr_t first, last;
    uint64_t priority;
    struct RangeNode *below, *above;
} RangeNode;

// An empty range counts as one byte.
void range_tree_add(RangeNode **tree, RangeNode *node, uintptr_t start, size_t size);
void range_tree_remove(RangeNode **tree, RangeNode *node);

// A node whose range has the address, or NULL.
RangeNode *range_tree_find(RangeNode *tree, uintptr_t address);
