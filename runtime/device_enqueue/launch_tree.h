// A family is a kernel that the host enqueued, with all that it and its descendants enqueue on the device. To the
// command graph it is one command. Its events are its own, so nothing outside can hold it up.
#pragma once

#include "runtime/device_enqueue/tree_nodes.h"

// Runs the kernel and then its descendants. Only a command's `run` may call it. The result is the first failure.
cl_int launch_tree_run(const RootKernel *root, Pool *pool);
