// Declares the passes of the fast path's third stage. They cut the item function into regions at its barriers, and
// vectorise each region. A pass between split_regions and widen_regions keeps these rules:
//
// - It works on the `function` of each Region in job->regions. job->kernel is null.
// - It leaves that function in normal form, by calling normalise_function if it changed the control flow.
// - After unroll_and_jam, a region may have a second body, `jammed`. An optimisation may leave that one as it is.
// - It must not change which lanes run together if the region uses sub-groups, runs in lock step or has yield points.
#pragma once

#include "compiler/ir/ir.h"
#include "compiler/job/job.h"

void add_barriers_at_joins(Job *job);
void split_regions(Job *job);
void add_yield_points(Job *job);
void limit_packet_loops(Job *job);
void unroll_and_jam(Job *job);
void run_by_quotient(Job *job);
void assume_strides(Job *job);
void widen_regions(Job *job);
