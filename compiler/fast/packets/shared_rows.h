// Finds out whether the rows of a tile load so many of the same vectors that several should run in step, as
// regions/unroll_and_jam.c makes them. choose_width asks too, in order to leave registers for those rows.
#pragma once

#include "compiler/analysis/divergence.h"
#include "compiler/job/job.h"

typedef struct SharedRows {
    // The question.
    Job *job;
    Value function;
    // The answer.
    const Divergence *analysis;
    Map by_row;   // the values that depend on the row
    List assumed; // comparisons of ids that are taken to come out the same in all rows
} SharedRows;

// False if the rows cannot run in step, or would gain little.
bool find_shared_rows(SharedRows *rows);
