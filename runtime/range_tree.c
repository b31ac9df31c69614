// A treap: a search tree by address that is also a heap by a hash of each node's place, and therefore balanced.
#include "runtime/range_tree.h"

#include "runtime/hash.h"

#include <sys/param.h>

static bool precedes(const RangeNode *a, const RangeNode *b) {
    return a->first != b->first ? a->first < b->first : (uintptr_t)a < (uintptr_t)b;
}

static RangeNode *with_reach(RangeNode *node) {
    node->reach = node->last;
    if (node->below) node->reach = MAX(node->reach, node->below->reach);
    if (node->above) node->reach = MAX(node->reach, node->above->reach);
    return node;
}

static void split(RangeNode *tree, const RangeNode *at, RangeNode **below, RangeNode **above) {
    if (!tree) {
        *below = *above = NULL;
    } else if (precedes(tree, at)) {
        split(tree->above, at, &tree->above, above);
        *below = with_reach(tree);
    } else {
        split(tree->below, at, below, &tree->below);
        *above = with_reach(tree);
    }
}

static RangeNode *join(RangeNode *below, RangeNode *above) {
    if (!below || !above) return below ? below : above;
    if (below->priority > above->priority) {
        below->above = join(below->above, above);
        return with_reach(below);
    }
    above->below = join(below, above->below);
    return with_reach(above);
}

void range_tree_add(RangeNode **tree, RangeNode *node, uintptr_t start, size_t size) {
    uintptr_t place = (uintptr_t)node;
    *node = (RangeNode){start, start + (MAX(size, 1) - 1), .priority = hash_of(&place, sizeof place).low};
    RangeNode *below, *above;
    split(*tree, node, &below, &above);
    *tree = join(join(below, with_reach(node)), above);
}

void range_tree_remove(RangeNode **tree, RangeNode *node) {
    if (*tree == node) {
        *tree = join(node->below, node->above);
        return;
    }
    range_tree_remove(precedes(node, *tree) ? &(*tree)->below : &(*tree)->above, node);
    with_reach(*tree);
}

RangeNode *range_tree_find(RangeNode *tree, uintptr_t first, uintptr_t last, RangeTest *test, const void *data) {
    if (!tree || tree->reach < first) return NULL;
    if (tree->first <= last && tree->last >= first && (!test || test(tree, data))) return tree;
    RangeNode *found = range_tree_find(tree->below, first, last, test, data);
    return found || tree->first > last ? found : range_tree_find(tree->above, first, last, test, data);
}
