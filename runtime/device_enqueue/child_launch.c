// Launches the kernel of a block. Its arguments are the block, and then its local pointers.
#include "device/launch/tiles.h"
#include "device/threads/thread.h"
#include "runtime/device_enqueue/tree_nodes.h"
#include "runtime/kernel/kernel.h"
#include "runtime/kernel/launch_variant.h"
#include "runtime/object/error.h"
#include "runtime/schedule/trace.h"

#include <string.h>
#include <sys/param.h>

enum { MOST_ARGUMENTS = LIMIT_PARAMETER_SIZE / sizeof(uint64_t) };

static WeftLaunch grid_of(const WeftRange *range) {
    WeftLaunch grid = {.dimensions = range->dimensions};
    memcpy(grid.global_offset, range->offset, sizeof range->offset);
    memcpy(grid.global_size, range->global_size, sizeof range->global_size);
    memcpy(grid.group_size, range->group_size, sizeof range->group_size);
    return grid;
}

static const char *check_groups(const Family *family, const KernelDescription *block, const WeftRange *range) {
    uint64_t items = 1;
    for (int d = 0; d < 3; d++) {
        if (!range->group_size[d]) return "a local size is zero";
        if (__builtin_mul_overflow(items, range->group_size[d], &items) || items > kernel_group_limit(block))
            return "the local size exceeds get_kernel_work_group_size";
        if (family->founder->variants->description->needs_uniform_groups &&
            range->global_size[d] % range->group_size[d])
            return "the program needs uniform work-groups, but the local size does not divide the global size";
    }
    return NULL;
}

const char *complete_range(const Family *family, const KernelDescription *block, WeftRange *range) {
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
    if (has_groups) return check_groups(family, block, range);
    WeftLaunch grid = grid_of(range);
    choose_group_size(&grid, kernel_group_limit(block), block->private_size, pool_thread_count(family->pool));
    memcpy(range->group_size, grid.group_size, sizeof range->group_size);
    return NULL;
}

// UINT64_MAX if the kernel's variables and arguments are too large or too many. `offsets` may be NULL.
uint64_t child_local_size(const KernelDescription *block, const uint64_t *local_sizes, uint64_t *offsets) {
    if (block->argument_count > MOST_ARGUMENTS) return UINT64_MAX;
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

cl_int run_launch(Member *member, const Variants *variants, Launch launch) {
    const Family *family = member->family;
    const char *name = variants->description->name;
    launch.grid.enqueue = &enqueue_services;
    launch.grid.parent = member;
    uint64_t start = trace_begin();
    if (member->event) member->start_time = clock_now();
    bool had_memory = launch_run(&launch, family->pool);
    if (member->event) member->end_time = clock_now();
    trace_end(start, "kernel", name);
    REQUIRE(had_memory, family->founder->context, CL_OUT_OF_RESOURCES,
            "there is no memory for the variables of kernel %s", name);
    return CL_SUCCESS;
}

static CheckedLaunch describe_checked_child(const Member *child, const uint64_t *values, CheckedArgument *arguments) {
    const Founder *founder = child->family->founder;
    const KernelDescription *block = child->variants->description;
    arguments[0] = (CheckedArgument){CHECKED_BUFFER, {values[0], child->block->size}, true};
    for (size_t i = 1; i < block->argument_count; i++)
        arguments[i] = (CheckedArgument){CHECKED_LOCAL, {values[i], child->local_sizes[i - 1]}, false};
    CheckedLaunch checked = *founder->launch->checked;
    checked.kernel = block->name;
    checked.inherited = checked.arguments;
    checked.inherited_count = founder->variants->description->argument_count;
    checked.arguments = arguments;
    return checked;
}

cl_int run_child(Member *child) {
    const Founder *founder = child->family->founder;
    Variants *variants = child->variants;
    _Alignas(WEFT_ALIGNMENT) uint64_t values[MOST_ARGUMENTS];
    values[0] = (uintptr_t)child->block;
    Launch launch = {.grid = grid_of(&child->range),
                     .local_size = child_local_size(variants->description, child->local_sizes, values + 1)};
    launch.grid.arguments = values;
    launch.grid.variables = founder->launch->grid.variables;
    launch.grid.default_queue = founder->launch->grid.default_queue;

    WeftVariant variant = variant_of_child(variants, &launch.grid);
    TRY(variants_find(variants, &variant, founder->context, &launch.native));

    CheckedArgument arguments[MOST_ARGUMENTS];
    CheckedLaunch checked;
    if (variants->is_checked) {
        checked = describe_checked_child(child, values, arguments);
        launch.checked = &checked;
    }
    return run_launch(child, variants, launch);
}
