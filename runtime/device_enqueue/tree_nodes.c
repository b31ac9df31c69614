// The operations on a launch tree that its other modules share: finding a queue, and making a node ready to run.
#include "runtime/device_enqueue/tree_nodes.h"

QueueUsage *find_queue(const LaunchTree *tree, WeftQueue handle) {
    for (unsigned i = 0; i < tree->queue_count; i++)
        if (tree->queues[i].handle == handle) return &tree->queues[i];
    return NULL;
}

void node_remove_dependency(TreeNode *node) {
    if (--node->dependency_count) return;
    node->next = node->tree->ready;
    node->tree->ready = node;
}
