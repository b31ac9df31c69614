// Declares the passes of the fast path's second stage. They decide how work-items lie on vector lanes, and reshape the
// item function to suit that. It is still scalar code afterwards.
#pragma once

#include "compiler/ir/ir.h"
#include "compiler/job/job.h"

void bound_item_cost(Job *job);
void infer_lock_step(Job *job);
void plan_waits(Job *job);
void serialise_retry_loops(Job *job);
void merge_lane_calls(Job *job);
void split_induction_variables(Job *job);
void choose_dimension(Job *job);
void choose_loop_lanes(Job *job);
void serialise_sparse_loops(Job *job);
void unroll_row_loops(Job *job);
void combine_accesses(Job *job);
void choose_width(Job *job);
void offer_choices(Job *job);
void prefetch_tiles(Job *job);
void place_private_variables(Job *job);
