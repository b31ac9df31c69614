// Describes a launch's arguments to check mode, which needs their bounds to find bad accesses.
#pragma once

#include "device/check/check.h"
#include "runtime/kernel/kernel.h"

size_t checked_launch_size(const KernelDescription *description);
// Fills `storage`, which has checked_launch_size bytes. `block` is the launch's own argument block, with its local
// arguments placed.
const CheckedLaunch *describe_checked_launch(void *storage, cl_kernel kernel, const KernelDescription *description,
                                             const unsigned char *block);
