// Declares the passes of the fast path's first stage. They make a single function of the kernel, the item function, and
// optimise it as scalar code.
#pragma once

#include "compiler/ir/ir.h"
#include "compiler/job/job.h"

void dispatch_gotos(Job *job);
void make_item_function(Job *job);
void inline_calls(Job *job);
void confine_sub_groups(Job *job);
void lower_work_item_queries(Job *job);
void fuse_local_additions(Job *job);
void expand_memory_calls(Job *job);
void tag_aliases(Job *job);
void split_vectors(Job *job);
void settle_float_arithmetic(Job *job);
void mark_inputs(Job *job);
void join_single_item_groups(Job *job);
void fix_constant_inputs(Job *job);
