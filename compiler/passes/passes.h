// The passes from a kernel to its work-group function, in their order. Each file says what its pass needs and gives.
#pragma once

#include "compiler/ir/ir.h"
#include "compiler/job.h"

void zero_private_variables(Job *job);
void saturate_casts(Job *job);
void mark_lock_step(Job *job);
void separate_merged_loops(Job *job);
void converge_loops(Job *job);
void make_item_function(Job *job);
void inline_calls(Job *job);
void mark_round_starts(Job *job);
void share_packets(Job *job);
void answer_queries(Job *job);
void guard_division(Job *job);
void expand_memory_calls(Job *job);
void tag_aliases(Job *job);
void split_vectors(Job *job);
void merge_groups(Job *job);
void serialise_retries(Job *job);
void plan_waits(Job *job);
void split_counters(Job *job);
void choose_dimension(Job *job);
void unroll_row_walks(Job *job);
void regroup_accesses(Job *job);
void choose_width(Job *job);
void prefetch_tiles(Job *job);
void place_private_variables(Job *job);
void split_regions(Job *job);
void add_yield_points(Job *job);
void limit_rows(Job *job);
void join_rows(Job *job);
void run_by_quotient(Job *job);
void assume_strides(Job *job);
void widen_regions(Job *job);
void lower_for_target(Job *job);
void make_group_function(Job *job);
void lower_yields(Job *job);
void promote_halves(Job *job);
void expand_half_conversions(Job *job);
void make_stoppable(Job *job);
void cut_long_blocks(Job *job);
void lower_masks(Job *job);

// stock.c: lists of LLVM's own passes.
void promote_variables(Job *job);
void simplify(Job *job);
void optimise_loops(Job *job);
void tidy(Job *job);
// Gives every function the form that the analysis of shapes requires.
void normalise(Job *job);
void run_stock_passes(Job *job, Value function, const char *passes);
void make_reducible(Job *job, Value function);
void normalise_function(Job *job, Value function);
void remove_unused_functions(Job *job);

// inline_calls.c: inlines the call, and nothing in what it copies.
bool inline_one_call(Value call);
// join_rows.c: asked of the item function.
bool gains_from_joined_rows(Job *job);
// tag_aliases.c: by their tags.
bool may_alias(Value access, Value other);
