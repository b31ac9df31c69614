// Checks the range and the local memory of a kernel that is enqueued on the device.
#pragma once

#include "device/machine/limits.h"
#include "runtime/device_enqueue/tree_nodes.h"

enum { MAX_BLOCK_ARGUMENTS = LIMIT_PARAMETER_SIZE / sizeof(uint64_t) };

WeftLaunch grid_of_range(const WeftRange *range);
// Fills in the unused dimensions and the group size. Returns NULL, or the reason why the block cannot run over the
// range. An empty range gets zero dimensions.
const char *complete_range(const LaunchTree *tree, const KernelDescription *block, WeftRange *range);
// Lays out the block's local arguments after its own variables, and returns the size of them all. That is UINT64_MAX if
// they are too large or too many. `offsets` may be NULL.
uint64_t child_local_size(const KernelDescription *block, const uint64_t *local_sizes, uint64_t *offsets);
