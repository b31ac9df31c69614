// Reconverges the lanes of a packet that do not run together, so that a sub-group function sees the work-items that the
// source implies. The rule is that lanes at a program point wait for every lane of their sub-group, or warp, that is at
// a point which leads there:
//
//     if (lane < 2) while (!atomic_load(flag)) {}     // lanes 0 and 1 poll here, which leads to the next line,
//     sum = sub_group_reduce_add(x);                  // so the other lanes wait here until those arrive
//
// "Leads to" ignores the back edges of loops. That is sound because the compiler (compiler/lower/converge_loops.c)
// makes lanes converge at the end of each iteration of any loop with such a point in it, so no lane gets an iteration
// ahead.
#include "device/waiting/convergence.h"

#include <stddef.h>

// Whether point `a` leads to point `b`.
static bool precedes(WeftProgramPoint a, WeftProgramPoint b) {
    return (uint32_t)a < (uint32_t)b && a >> WEFT_POINT_HALF_BITS < b >> WEFT_POINT_HALF_BITS;
}

static bool awaits_lanes(const LanePosition *lane) {
    return lane->state == WEFT_ITEM_AWAITS_SUB_GROUP || lane->state == WEFT_ITEM_AWAITS_WARP;
}

static bool may_still_arrive(const LanePosition *lane) {
    return awaits_lanes(lane) || lane->state == WEFT_ITEM_POLLING;
}

// The aligned run of `size` lanes that holds this one.
static uint64_t lanes_around(unsigned lane, unsigned size) { return UINT64_MAX >> (64 - size) << (lane & -size); }

// The lanes that wait at the point, except in those sets of `scope` lanes of which one may still arrive.
static uint64_t converged_with(const LaneRecord *lanes, unsigned count, WeftProgramPoint point, unsigned scope) {
    uint64_t present = 0, held = 0;
    for (unsigned i = 0; i < count; i++) {
        const LanePosition *lane = &lanes[i].now;
        if (awaits_lanes(lane) && lane->point == point) present |= 1ull << i;
        if (may_still_arrive(lane) && precedes(lane->point, point)) held |= lanes_around(i, scope);
    }
    return present & ~held;
}

static void forget_releases_if_all_converged(LaneRecord *lanes, unsigned count, uint64_t converged) {
    for (unsigned i = 0; i < count; i++)
        if (may_still_arrive(&lanes[i].now) && !(converged >> i & 1)) return;
    for (unsigned i = 0; i < count; i++) lanes[i].released_points = lanes[i].repeated_releases = 0;
}

uint64_t converged_lanes(LaneRecord *lanes, unsigned count, unsigned sub_group_size) {
    // Points are tried from the lowest up, which is the order in which an unsplit packet visits them.
    for (const LanePosition *tried = NULL, *next;; tried = next) {
        next = NULL;
        for (unsigned i = 0; i < count; i++) {
            const LanePosition *lane = &lanes[i].now;
            if (awaits_lanes(lane) && (!tried || lane->point > tried->point) && (!next || lane->point < next->point))
                next = lane;
        }
        if (!next) return 0;
        unsigned scope = next->state == WEFT_ITEM_AWAITS_WARP ? WEFT_WARP_SIZE : sub_group_size;
        uint64_t converged = converged_with(lanes, count, next->point, scope);
        if (!converged) continue;
        forget_releases_if_all_converged(lanes, count, converged);
        for (unsigned i = 0; i < count; i++) lanes[i].has_converged |= converged >> i & 1;
        return converged;
    }
}

bool record_progress(LaneRecord *lanes, unsigned count) {
    bool has_moved = false;
    for (LaneRecord *lane = lanes; lane < lanes + count; lane++) {
        lane->converged_in_last_slice = lane->has_converged;
        lane->has_converged = false;
        if (lane->now.state == WEFT_ITEM_POLLING) continue;
        if (lane->now.state == lane->last_stop.state && lane->now.point == lane->last_stop.point) continue;
        lane->last_stop = lane->now;
        has_moved = true;
    }
    return has_moved;
}

static uint64_t bit_of_point(const LaneRecord *lane) { return 1ull << lane->now.point % 64; }

// Zero unless the lane is held up by its warp. Ranks order lanes by tier and then by point, and are complemented so
// that the lowest of each ranks highest.
static uint64_t rank_for_release(const LaneRecord *lane) {
    enum { REPEATS_PER_TIER = 32 }; // so that a short loop under a lock runs to its end first
    if (lane->now.state != WEFT_ITEM_AWAITS_WARP || lane->converged_in_last_slice) return 0;
    uint64_t tier = lane->released_points & bit_of_point(lane) ? lane->repeated_releases / REPEATS_PER_TIER : 0;
    return ~(tier << WEFT_POINT_HALF_BITS | lane->now.point >> WEFT_POINT_HALF_BITS);
}

bool releases_make_no_progress(uint64_t rank) {
    enum { TIERS = 32 };
    return ~rank >> WEFT_POINT_HALF_BITS >= TIERS;
}

uint64_t point_bit_of_rank(uint64_t rank) { return 1ull << ~rank % 64; }

uint64_t choose_lanes_to_release(const LaneRecord *lanes, unsigned count, uint64_t *rank) {
    uint64_t chosen = 0;
    for (unsigned i = 0; i < count; i++) {
        uint64_t own = rank_for_release(&lanes[i]);
        if (own > *rank) chosen = 1ull << i, *rank = own;
        if (chosen && own == *rank) chosen |= 1ull << i;
    }
    return chosen;
}

void note_release(LaneRecord *lanes, uint64_t released) {
    for (; released; released &= released - 1) {
        LaneRecord *lane = &lanes[__builtin_ctzll(released)];
        lane->repeated_releases += (lane->released_points & bit_of_point(lane)) != 0;
        lane->released_points |= bit_of_point(lane);
    }
}
