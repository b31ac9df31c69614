// Divides a launch's tiles between two codes, in stripes that alternate, and adds up the time that each takes. Once one
// is far slower, the other runs the rest, so that trying a bad candidate costs little.
#include "device/launch/comparison.h"

#include "device/launch/tiles.h"

#include <sys/param.h>

enum {
    STRIPES = 32,
    FAR_SLOWER = 3,                  // times
    CONVINCING_NANOSECONDS = 200000, // less than this could be a page fault or a cold cache
};

bool codes_are_comparable(const WeftCode *a, const WeftCode *b) { return a->flags == b->flags; }

uint64_t comparison_begin(Comparison *comparison, WeftLaunch *grid, unsigned cores) {
    WeftCode both = *comparison->codes[comparison->first];
    const WeftCode *other = comparison->codes[!comparison->first];
    // Lanes along different dimensions need tiles of different shapes, so such codes take turns at whole launches.
    bool shares_tiles = both.lane_dimension == other->lane_dimension;
    if (shares_tiles) {
        both.width = MAX(both.width, other->width);
        both.jammed_rows = MAX(both.jammed_rows, other->jammed_rows);
        both.item_size = MAX(both.item_size, other->item_size);
    }
    comparison->tile_count = choose_tiles(grid, &both, cores);
    comparison->stripe = shares_tiles ? howmany(comparison->tile_count, STRIPES) : comparison->tile_count;
    return comparison->tile_count;
}

static bool is_far_slower(const Comparison *comparison, unsigned side) {
    double own = (double)comparison->nanoseconds[side], other = (double)comparison->nanoseconds[!side];
    return own > CONVINCING_NANOSECONDS &&
           own * (double)comparison->tiles[!side] > FAR_SLOWER * other * (double)comparison->tiles[side];
}

unsigned comparison_next(const Comparison *comparison, uint64_t first, uint64_t *count) {
    *count = MIN(*count, comparison->stripe - first % comparison->stripe);
    unsigned side = (comparison->first + first / comparison->stripe) % 2;
    return is_far_slower(comparison, side) ? !side : side;
}

void comparison_record(Comparison *comparison, unsigned side, uint64_t tiles, uint64_t nanoseconds) {
    comparison->nanoseconds[side] += nanoseconds;
    comparison->tiles[side] += tiles;
}
