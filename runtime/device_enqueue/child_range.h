// HEAD
#pragma once

#include "device/machine/limits.h"
#include "runtime/device_enqueue/tree_nodes.h"

enum { MAX_BLOCK_ARGUMENTS = LIMIT_PARAMETER_SIZE / sizeof(uint64_t) };

WeftLaunch grid_of_range(const WeftRange *range);
// Fills in the unused dimensions and the group size. Gives the reason if the block cannot run over the range.
const char *complete_range(const LaunchTree *tree, const KernelDescription *block, WeftRange *range);
// UINT64_MAX if the kernel's variables and arguments are too large or too many. `offsets` may be NULL.
uint64_t child_local_size(const KernelDescription *block, const uint64_t *local_sizes, uint64_t *offsets);
