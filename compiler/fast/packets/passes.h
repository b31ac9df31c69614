// The fast path's second stage: passes that decide how work-items lie on lanes, and ready the item function for that.
#pragma once

#include "compiler/ir/ir.h"
#include "compiler/job/job.h"

void plan_waits(Job *job);
void serialise_retries(Job *job);
void split_counters(Job *job);
void choose_dimension(Job *job);
void unroll_row_walks(Job *job);
void regroup_accesses(Job *job);
void choose_width(Job *job);
void prefetch_tiles(Job *job);
void place_private_variables(Job *job);
