// HEAD
#pragma once

#include "runtime/device_enqueue/tree_nodes.h"

// Compiles the child's kernel if need be, and runs it.
cl_int run_child(TreeNode *child);
// For any member.
cl_int run_node_launch(TreeNode *node, const Variants *variants, Launch launch);
