// Declares the passes of the fast path's third stage. They cut the item function into regions at its barriers, and
// vectorise each region.
#pragma once

#include "compiler/ir/ir.h"
#include "compiler/job/job.h"

void split_regions(Job *job);
void add_yield_points(Job *job);
void limit_packet_loops(Job *job);
void unroll_and_jam(Job *job);
void run_by_quotient(Job *job);
void assume_strides(Job *job);
void widen_regions(Job *job);
