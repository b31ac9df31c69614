// Runs LLVM's own optimisation passes on a job, and puts functions into the normal form that our analyses require.
#pragma once

#include "compiler/ir/ir.h"
#include "compiler/job/job.h"

// `passes` is a pipeline in LLVM's textual form. A null function stands for the whole module.
void run_llvm_passes(Job *job, Value function, const char *passes);
void remove_unused_functions(Job *job);

// Gives each cycle a single entry.
void make_reducible(Job *job, Value function);
// Puts the function in normal form, which is what the analyses require: every terminator is a branch or the one return,
// every cycle is a loop with a preheader, one latch and exits of its own, and values leave a loop only through phis.
void normalise_function(Job *job, Value function);

// These are steps of the fast path's pipeline.
void promote_variables(Job *job);
void simplify(Job *job);
void optimise_loops(Job *job);
void normalise(Job *job);
void clean_up(Job *job);
