// Judges whether a challenger is faster than a kernel's best code so far, from the launches in which the two took
// turns.
#pragma once

#include "device/launch/comparison.h"

// The sides of the Comparison.
enum { INCUMBENT, CHALLENGER };

typedef enum Verdict { VERDICT_OPEN, VERDICT_WON, VERDICT_LOST } Verdict;

// It starts as all zeros.
typedef struct Trial {
    unsigned launches;
    double items[2], nanoseconds[2]; // of the current round
    unsigned wins, losses;           // in rounds
    double ratio;                    // the challenger's time over the incumbent's, in the latest round
} Trial;

// Adds a launch of so many work-items. A round lasts until each side has run for `shortest_round` nanoseconds.
Verdict trial_add(Trial *trial, const Comparison *comparison, double items, double shortest_round);
