// Runs a kernel that uses device-side enqueue, with all the kernels that it gives rise to.
//
// A launch tree has the kernel that the host program enqueued as its root, and each kernel or marker enqueued on the
// device as a child of the kernel that enqueued it. A child starts once its parent's launch and its wait list have
// ended, and a node is complete once all its descendants are. To the command graph the whole tree is one command. Its
// events are its own, so nothing outside can hold it up.
#pragma once

#include "runtime/device_enqueue/tree_nodes.h"

// Runs the kernel and then its descendants. Only a command's `run` may call it. The result is the first failure.
cl_int launch_tree_run(const RootKernel *root, Pool *pool);
