// Fences, and the barriers of groups and sub-groups: what they order, and whether everyone came.
#include "device/check/barriers.h"

#include "device/check/report.h"

void note_fence(WeftItem *item, uint32_t reaches_other_groups) {
    Checker *checker = item->group->checker;
    ItemState *state = state_of(checker, item);
    state->fenced = tick(checker);
    if (reaches_other_groups) state->fenced_widely = state->fenced;
}

void note_wait(WeftItem *item, uint32_t site, uint32_t fences) {
    ItemState *state = state_of(item->group->checker, item);
    state->site = site;
    state->lane_fences = fences;
    state->is_announced = true;
}

void add_to_call_path(WeftItem *item, uint64_t key) { state_of(item->group->checker, item)->path += key; }

void check_reach_barrier(Checker *checker, const WeftItem *item, uint32_t fences) {
    ItemState *state = state_of(checker, item);
    state->fences = fences;
    state->is_announced = false;
}

static void advance(uint32_t times[SHARED_SPACE_COUNT], uint32_t fences, uint32_t time) {
    for (Space space = 0; space < SHARED_SPACE_COUNT; space++)
        if (fences & 1u << space) times[space] = time;
}

// What one work-item has acquired, it can tell the others. A barrier on global memory is also a fence.
void check_open_barrier(Checker *checker) {
    WeftItem *first = checker->group->items, *end = first + checker->group->item_count;
    Attendance attendance = {.team = "group", .size = (uint32_t)checker->group->item_count};
    while (first < end && first->state == WEFT_ITEM_FINISHED) first++;
    if (first == end) return;
    const ItemState *leader = state_of(checker, first);
    uint32_t time = tick(checker), fences = 0;
    for (const WeftItem *item = checker->group->items; item < end; item++) {
        ItemState *state = state_of(checker, item);
        if (item->state != WEFT_ITEM_FINISHED && state->site == leader->site && state->path == leader->path)
            attendance.count++;
        else if (!attendance.absentee)
            attendance.absentee = item;
        if (item->state == WEFT_ITEM_FINISHED) continue;
        fences |= state->fences;
        state->acquired = checker->group_state.acquired;
        if (state->fences & WEFT_FENCE_GLOBAL) state->fenced = state->fenced_widely = time;
        state->shown = state->fenced_widely;
    }
    advance(checker->group_state.opened, fences, time);
    if (attendance.absentee) report_barrier(checker, first, &attendance);
}

// The executor also gathers lanes for reasons of its own. No built-in announces those meetings, so they order nothing.
void check_meet_lanes(Checker *checker, WeftItem *lanes, unsigned count, uint64_t met) {
    WeftItem *first = &lanes[__builtin_ctzll(met)];
    const ItemState *leader = state_of(checker, first);
    if (!leader->is_announced) return;
    Attendance attendance = {.team = "sub-group", .size = count, .count = (uint32_t)__builtin_popcountll(met)};
    uint32_t time = tick(checker);
    for (unsigned i = 0; i < count; i++) {
        ItemState *state = state_of(checker, &lanes[i]);
        if (!(met >> i & 1)) {
            if (!attendance.absentee) attendance.absentee = &lanes[i];
            continue;
        }
        advance(state->met, state->lane_fences, time);
        state->acquired = checker->group_state.acquired;
        state->is_announced = false;
    }
    if (attendance.absentee && checker->sites[leader->site].flags & WEFT_SITE_SUB_GROUP_BARRIER)
        report_barrier(checker, first, &attendance);
}
