// Tells check mode of fences, barriers and sub-group functions, which order the accesses of different work-items.
#pragma once

#include "device/check/checker.h"

// The plain executor calls these three.
void check_reach_barrier(Checker *checker, const WeftItem *item, uint32_t fences);
// Each work-item of the group is now at a barrier or finished.
void check_complete_barrier(Checker *checker);
// Some of a sub-group's `count` lanes go through a lane primitive together. `converged` has a bit for each of them.
void check_converged_lanes(Checker *checker, WeftItem *lanes, unsigned count, uint64_t converged);

// The kernel calls these three, through WeftCheckServices.
void note_fence(WeftItem *item, uint32_t reaches_other_groups);
void note_wait(WeftItem *item, uint32_t site, uint32_t fences);
void add_to_call_path(WeftItem *item, uint64_t key);
