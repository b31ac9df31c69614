// Times two codes for one kernel against each other within a launch. They take turns at the launch's tiles, so both
// meet the same data and the same load on the machine, and no work is done twice.
#pragma once

#include "contracts/kernel_abi.h"

#include <stdatomic.h>

typedef struct Comparison {
    // The caller sets these.
    const WeftCode *codes[2];
    unsigned
        first; // the side that runs the first tiles. If the next launch starts with the other, each runs every tile

    uint64_t tile_count;
    uint64_t stripe; // the consecutive tiles that one side runs
    _Atomic uint64_t tiles[2], nanoseconds[2];
} Comparison;

// Whether the two can run the same launch in turn.
bool codes_are_comparable(const WeftCode *a, const WeftCode *b);

// Chooses tiles that suit the sides that will run, and gives how many there are. It is used in place of choose_tiles.
uint64_t comparison_begin(Comparison *comparison, WeftLaunch *grid, unsigned cores);

// Gives the side that is to run the tile `first`, and lowers `count` to the tiles that it should go on for.
unsigned comparison_next(const Comparison *comparison, uint64_t first, uint64_t *count);
void comparison_record(Comparison *comparison, unsigned side, uint64_t tiles, uint64_t nanoseconds);
