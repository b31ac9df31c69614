// HEAD
#pragma once

#include "runtime/device_enqueue/tree_nodes.h"

// Compiles the child's kernel if need be, and runs it.
cl_int run_child(Member *child);
// For any member.
cl_int run_launch(Member *member, const Variants *variants, Launch launch);
