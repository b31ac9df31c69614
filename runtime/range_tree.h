// A set of address ranges, which may overlap. Its nodes lie in their owners, so no operation needs memory or can fail.
// Each takes logarithmic time. The caller does the locking.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct RangeNode {
    uintptr_t first, last;
    uintptr_t reach; // the greatest `last` in its subtree
    uint64_t priority;
    struct RangeNode *below, *above;
} RangeNode;

// An empty range counts as one byte.
void range_tree_add(RangeNode **tree, RangeNode *node, uintptr_t start, size_t size);
void range_tree_remove(RangeNode **tree, RangeNode *node);

// A node that has an address from `first` to `last` and passes the test, unless that is NULL. NULL if there is none.
typedef bool RangeTest(const RangeNode *node, const void *data);
RangeNode *range_tree_find(RangeNode *tree, uintptr_t first, uintptr_t last, RangeTest *test, const void *data);
