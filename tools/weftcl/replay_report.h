// Prints the outcome of replaying one capture, for people or as a line of JSON.
#pragma once

#include "tools/weftcl/compare.h"

#include <stdio.h>

// Times are in milliseconds. After a failure, only the path is sure to be set.
typedef struct Outcome {
    const char *path;
    const char *failure; // or NULL
    const char *kernel, *platform, *device;
    double build_time, first_launch_time, median_time, best_time;
    size_t repeat_count;
    bool has_outputs;
    Comparison comparison;
} Outcome;

// For a replay that did not fail.
void print_outcome(const Outcome *outcome);

void print_outcome_as_json(FILE *stream, const Outcome *outcome);
