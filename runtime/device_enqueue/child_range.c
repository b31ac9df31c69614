// Validates the ndrange_t and the local sizes that a kernel passes to enqueue_kernel, and chooses a work-group size if
// the range gives none.
#include "runtime/device_enqueue/child_range.h"

#include "device/launch/tiles.h"
#include "runtime/object/error.h"
#include "runtime/program/group_limits.h"

#include <string.h>
#include <sys/param.h>

WeftLaunch grid_of_range(const WeftRange *range) {
    WeftLaunch grid = {.dimensions = range->dimensions};
    memcpy(grid.global_offset, range->offset, sizeof range->offset);
    memcpy(grid.global_size, range->global_size, sizeof range->global_size);
    memcpy(grid.group_size, range->group_size, sizeof range->group_size);
    return grid;
}

static const char *check_groups(const LaunchTree *tree, const KernelDescription *block, const WeftRange *range) {
    uint64_t items = 1;
    for (int d = 0; d < 3; d++) {
        if (!range->group_size[d]) return "a local size is zero";
        if (__builtin_mul_overflow(items, range->group_size[d], &items) || items > kernel_group_limit(block))
            return "the local size exceeds get_kernel_work_group_size";
        if (tree->root->variants->description->needs_uniform_groups && range->global_size[d] % range->group_size[d])
            return "the program needs uniform work-groups, but the local size does not divide the global size";
    }
    return NULL;
}

const char *complete_range(const LaunchTree *tree, const KernelDescription *block, WeftRange *range) {
    if (range->dimensions < 1 || range->dimensions > 3) return "the range does not have 1, 2 or 3 dimensions";
    uint64_t items = 1;
    bool has_groups = false, is_empty = false, overflows = false;
    for (uint32_t d = 0; d < 3; d++) {
        if (d >= range->dimensions) range->offset[d] = 0, range->global_size[d] = range->group_size[d] = 1;
        has_groups |= d < range->dimensions && range->group_size[d];
        is_empty |= !range->global_size[d];
        overflows |= !range_fits(range->offset[d], range->global_size[d], SIZE_MAX) ||
                     __builtin_mul_overflow(items, range->global_size[d], &items);
    }
    if (is_empty) {
        *range = (WeftRange){0};
        return NULL;
    }
    if (overflows) return "the range is larger than a size_t holds";
    if (has_groups) return check_groups(tree, block, range);
    WeftLaunch grid = grid_of_range(range);
    choose_group_size(&grid, kernel_group_limit(block), block->private_size, pool_thread_count(tree->pool));
    memcpy(range->group_size, grid.group_size, sizeof range->group_size);
    return NULL;
}

uint64_t child_local_size(const KernelDescription *block, const uint64_t *local_sizes, uint64_t *offsets) {
    if (block->argument_count > MAX_BLOCK_ARGUMENTS) return UINT64_MAX;
    uint64_t end = block->local_size, used = end, limit = device_limits()->local_memory_size;
    if (used > limit) return UINT64_MAX;
    for (size_t i = 0; i + 1 < block->argument_count; i++) {
        if (local_sizes[i] > limit - used) return UINT64_MAX;
        used += local_sizes[i];
        uint64_t offset = roundup(end, WEFT_ALIGNMENT);
        if (offsets) offsets[i] = offset;
        end = offset + local_sizes[i];
    }
    return end;
}
