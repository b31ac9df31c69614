// Compares the memory that a replay left with the outputs in the capture.
#pragma once

#include "tools/weftcl/capture_file.h"

// A floating-point element may be off by `absolute` plus `relative` times the captured value, and any NaN equals any
// other. Unless it is given, the bits must be equal.
typedef struct Tolerance {
    bool is_given;
    double relative, absolute;
} Tolerance;

// Starts as zeros, and sums up the memories that have been compared.
typedef struct Comparison {
    uint64_t different, tolerated; // counts of elements
    const char *details;           // lines that show the first differences, each after a line end; or NULL
} Comparison;

void compare_memory(Comparison *comparison, const Capture *capture, size_t memory, const void *replayed,
                    Tolerance tolerance);
