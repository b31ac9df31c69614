// Launches the kernel of one node of a launch tree: the root, or a child that another kernel enqueued.
#pragma once

#include "runtime/device_enqueue/tree_nodes.h"

// Compiles the child's kernel if need be, and runs it.
cl_int run_child(TreeNode *child);
// Runs a prepared launch for any node, and gives the kernel the means to enqueue children of that node.
cl_int run_node_launch(TreeNode *node, const Variants *variants, Launch launch);
