// Chooses work-group and tile sizes that fill the vector lanes and balance the cores.
#include "device/launch/tiles.h"

#include <string.h>
#include <sys/param.h>

enum {
    // Fixed, so that launches of many global sizes share few variants of a kernel.
    PREFERRED_GROUP_ITEMS = 256,
    PREFERRED_PRIVATE_MEMORY = 64 << 20, // the most for such a group
    // Enough that a core which starts late, or meets the costly work-items, delays the launch little.
    TILES_PER_CORE = 32,
    MOST_TILE_ITEMS = 1 << 16,
};

static uint64_t divide_up(uint64_t size, uint64_t step) { return size / step + (size % step != 0); }

static uint64_t item_count(const WeftLaunch *launch) {
    return launch->global_size[0] * launch->global_size[1] * launch->global_size[2];
}

// The largest divisor of `size` up to `limit`. A power of two wins if it fills whole packets.
static uint64_t best_divisor(uint64_t size, uint64_t limit) {
    uint64_t power_of_two = size & -size;
    while (power_of_two > limit) power_of_two /= 2;
    if (power_of_two >= WEFT_MAX_WIDTH) return power_of_two;
    uint64_t divisor = MIN(size, limit);
    while (size % divisor) divisor--;
    return divisor;
}

void choose_group_size(WeftLaunch *launch, uint64_t most_items, uint64_t private_size, unsigned cores) {
    uint64_t room = PREFERRED_GROUP_ITEMS;
    while (room > WEFT_MAX_WIDTH && room * cores > item_count(launch)) room /= 2;
    while (room > 1 && private_size > PREFERRED_PRIVATE_MEMORY / room) room /= 2;
    room = MIN(room, most_items);
    for (int d = 0; d < 3; d++) {
        launch->group_size[d] = best_divisor(launch->global_size[d], room);
        room /= launch->group_size[d];
    }
}

// A tile grows along the lanes first, and into another dimension only once it spans whole rows.
static void choose_free_tile(WeftLaunch *launch, const WeftCode *code, unsigned cores) {
    uint64_t tiles = cores > 1 ? (uint64_t)cores * TILES_PER_CORE : 1;
    uint64_t room = MIN(divide_up(item_count(launch), tiles), MOST_TILE_ITEMS);
    if (code->item_size) room = MIN(room, launch->group_size[0] * launch->group_size[1] * launch->group_size[2]);

    uint64_t row = launch->global_size[code->lane_dimension];
    uint64_t piece = divide_up(row, divide_up(row, divide_up(room, code->joined_rows)));
    piece = MIN(divide_up(piece, code->width) * code->width, row);
    launch->tile_size[code->lane_dimension] = piece;
    room /= piece;
    uint64_t step = code->joined_rows;
    for (uint32_t d = 0; d < 3; d++) {
        if (d == code->lane_dimension) continue;
        launch->tile_size[d] = MIN(launch->global_size[d], MAX(room / step, 1) * step);
        room /= launch->tile_size[d];
        step = 1;
    }
}

// Work-items may wait for any others of their group, so a tile must hold whole groups. Small ones are joined along the
// lanes, in a number that fills whole packets.
static void choose_tile_of_groups(WeftLaunch *launch, const WeftCode *code) {
    uint64_t *length = &launch->tile_size[code->lane_dimension];
    while (*length % code->width ||
           launch->tile_size[0] * launch->tile_size[1] * launch->tile_size[2] < PREFERRED_GROUP_ITEMS)
        *length *= 2;
    *length = MIN(*length, launch->global_size[code->lane_dimension]);
}

uint64_t choose_tiles(WeftLaunch *launch, const WeftCode *code, unsigned cores) {
    memcpy(launch->tile_size, launch->group_size, sizeof launch->tile_size);
    if (code->flags & WEFT_CODE_ANY_TILE && code->flags & WEFT_CODE_MAY_WAIT)
        choose_tile_of_groups(launch, code);
    else if (code->flags & WEFT_CODE_ANY_TILE)
        choose_free_tile(launch, code, cores);
    uint64_t tiles = 1;
    for (int d = 0; d < 3; d++) {
        launch->group_count[d] = divide_up(launch->global_size[d], launch->group_size[d]);
        launch->tile_count[d] = divide_up(launch->global_size[d], launch->tile_size[d]);
        tiles *= launch->tile_count[d];
    }
    return tiles;
}
