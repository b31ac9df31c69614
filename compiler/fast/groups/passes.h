// Declares the passes of the fast path's last stage. They put loops over packets around the vectorised regions, and
// ready the result for LLVM's back end.
#pragma once

#include "compiler/ir/ir.h"
#include "compiler/job/job.h"

void lower_for_target(Job *job);
void make_group_function(Job *job);
void lower_yields(Job *job);
void vectorise_loops(Job *job);
void make_stoppable(Job *job);
void expand_half_conversions(Job *job);
void cut_long_blocks(Job *job);
void lower_masks(Job *job);
