// Tells check mode what a launch's arguments are.
#pragma once

#include "device/check/check.h"
#include "runtime/kernel/kernel.h"

size_t checked_launch_size(const KernelDescription *description);
// Fills `storage`, which has that size. `block` is the launch's own argument block, with its local arguments placed.
const CheckedLaunch *describe_checked_launch(void *storage, cl_kernel kernel, const KernelDescription *description,
                                             const unsigned char *block);
