// Runs a launch tree in rounds. Each round runs a batch of ready nodes in parallel, and then works out which nodes have
// become ready or complete. No kernel runs between rounds, so that step needs no lock.
//
// The newest nodes go first, so a recursive kernel fills its queue in proportion to its depth and not its breadth.
// Nothing here recurses, so a tree of any depth fits the stack.
#include "runtime/device_enqueue/launch_tree.h"

#include "device/threads/thread.h"
#include "runtime/device_enqueue/child_launch.h"
#include "runtime/device_enqueue/device_events.h"
#include "runtime/object/error.h"
#include "runtime/platform/context.h"
#include "runtime/schedule/termination.h"
#include "support/allocate.h"

#include <string.h>

enum { BATCH = 256 };

static void add_queue(LaunchTree *tree, WeftQueue handle) {
    if (handle && !find_queue(tree, handle)) tree->queues[tree->queue_count++].handle = handle;
}

static bool list_queues(LaunchTree *tree) {
    const WeftLaunch *grid = &tree->root->launch->grid;
    const KernelDescription *description = tree->root->variants->description;
    tree->queues = allocate_array(1 + description->argument_count, sizeof *tree->queues);
    if (!tree->queues) return false;
    add_queue(tree, grid->default_queue);
    for (size_t i = 0; i < description->argument_count; i++) {
        if (description->arguments[i].kind != ARGUMENT_QUEUE) continue;
        WeftQueue handle;
        memcpy(&handle, (const char *)grid->arguments + description->arguments[i].offset, sizeof handle);
        add_queue(tree, handle);
    }
    return true;
}

// Lets the children of a node whose launch has ended start. A node without children is now complete, and its ancestors
// may be too.
static void end_node_launch(TreeNode *node) {
    for (TreeNode *child = node->children, *next; child; child = next) {
        next = child->next;
        node_remove_dependency(child);
    }
    while (!--node->unfinished && node->parent) {
        TreeNode *parent = node->parent;
        if (parent->status == CL_COMPLETE) parent->status = node->status;
        end_node_event(node);
        deallocate(node);
        node = parent;
    }
}

static void run_nodes(void *data, Worker *worker, uint64_t first, uint64_t count) {
    (void)worker;
    TreeNode **node = (TreeNode **)data + first;
    cl_context context = (*node)->tree->root->context, outer = set_running_context(context);
    for (; count--; node++) {
        if (context->termination.phase) (*node)->status = CL_CONTEXT_TERMINATED_KHR; // so nothing is compiled
        if ((*node)->variants && (*node)->status == CL_COMPLETE) (*node)->status = run_child(*node);
    }
    set_running_context(outer);
}

static void run_round(LaunchTree *tree) {
    // A debugger and check mode's reports are easier to follow with one child at a time.
    const Variants *variants = tree->root->variants;
    size_t count = 0, limit = variants->is_checked || variants->is_debugged ? 1 : BATCH;
    TreeNode *batch[BATCH];
    for (TreeNode *node; count < limit && (node = tree->ready); tree->ready = node->next) {
        node->queue->bytes -= node->queued_bytes;
        batch[count++] = node;
    }
    pool_run_range(tree->pool, count, 1, run_nodes, (void *)batch);
    while (count) end_node_launch(batch[--count]);
}

cl_int launch_tree_run(const RootKernel *root, Pool *pool) {
    LaunchTree tree = {.root = root, .pool = pool, .lock = PTHREAD_ADAPTIVE_MUTEX_INITIALIZER_NP};
    if (!list_queues(&tree)) return OUT_OF_MEMORY(root->context);
    TreeNode node = {.tree = &tree, .unfinished = 1};
    node.status = run_node_launch(&node, root->variants, *root->launch);
    if (root->end_time) *root->end_time = clock_now();
    end_node_launch(&node);
    while (node.unfinished) {
        if (!tree.ready) {
            report_error(root->context, CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST,
                         "kernel %s has children that wait for events which nothing is left to complete",
                         root->variants->description->name);
            fail_remaining_waits(&tree);
        }
        run_round(&tree);
    }
    if (tree.first_error.reason)
        report_error(root->context, CL_INVALID_OPERATION, "an enqueue in kernel %s failed: %s", tree.first_error.kernel,
                     tree.first_error.reason);
    deallocate(tree.queues);
    deallocate(tree.events);
    pthread_mutex_destroy(&tree.lock);
    return node.status;
}
