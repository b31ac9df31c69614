// Decides which candidate to try next for a kernel. The search changes one choice at a time, and keeps each change that
// wins, so it ends after a few candidates. It starts with the changes that can gain most.
#pragma once

#include "contracts/kernel_abi.h"

typedef enum SearchStep {
    SEARCH_CONSTANTS,
    SEARCH_LOOPS,   // on the lanes, if work-items on the lanes have irregular accesses
    SEARCH_ALONG_X, // and the other two dimensions after it
    SEARCH_WITHOUT_GATHERS = SEARCH_ALONG_X + 3,
    SEARCH_WIDER,
    SEARCH_WIDER_AGAIN,
    SEARCH_NARROWER,
    SEARCH_SCALAR, // like SEARCH_LOOPS, for the other kernels
    SEARCH_DONE,
} SearchStep;

// This is also what the kernel cache keeps of a search.
typedef struct Search {
    WeftTuning best;
    uint64_t step; // a SearchStep
} Search;

// Skips the steps that do not apply, and gives the next candidate. `code` is that of the best candidate so far, and
// `steady` holds the inputs that have not changed. False if the search is done.
bool search_propose(Search *search, const WeftCode *code, const WeftConstants *steady, WeftTuning *candidate);

// Whether the proposed candidate may well be several times as fast, and not just a little faster.
bool search_is_promising(const Search *search, const WeftCode *code);

// Moves on from the candidate that was last proposed.
void search_accept(Search *search, const WeftTuning *candidate);
void search_reject(Search *search);
