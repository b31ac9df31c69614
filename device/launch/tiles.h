// Cuts a launch's grid of work-items into work-groups, which the kernel can see, and into tiles, which it cannot. A
// tile is the unit of work that a thread takes.
#pragma once

#include "contracts/kernel_abi.h"

// Sets `group_size` for a launch that names none. It divides the global size and holds at most `max_items`.
void choose_group_size(WeftLaunch *launch, uint64_t max_items, uint64_t private_size, unsigned cores);

// Sets `group_count`, `tile_size` and `tile_count`, and returns the number of tiles. The grid is not empty.
uint64_t choose_tiles(WeftLaunch *launch, const WeftCode *code, unsigned cores);
