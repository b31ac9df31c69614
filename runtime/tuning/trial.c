// Scores a trial as the best of three rounds. A round has an even number of launches, so that each side has run every
// tile equally often. One round is not enough, since another process may have interrupted one side.
#include "runtime/tuning/trial.h"

enum { ROUNDS_TO_DECIDE = 2 };

// A challenger must gain more than the noise of the measurement.
static const double winning_ratio = 0.96;

Verdict trial_add(Trial *trial, const Comparison *comparison, double items, double shortest_round) {
    bool is_round_over = ++trial->launches % 2 == 0;
    for (unsigned side = 0; side < 2; side++) {
        trial->items[side] += items * (double)comparison->tiles[side] / (double)comparison->tile_count;
        trial->nanoseconds[side] += (double)comparison->nanoseconds[side];
        is_round_over &= trial->nanoseconds[side] > shortest_round;
    }
    if (!is_round_over) return VERDICT_OPEN;
    double ratio = trial->nanoseconds[CHALLENGER] / trial->items[CHALLENGER] /
                   (trial->nanoseconds[INCUMBENT] / trial->items[INCUMBENT]);
    bool has_won = ratio < winning_ratio;
    *trial = (Trial){.wins = trial->wins + has_won, .losses = trial->losses + !has_won, .ratio = ratio};
    return trial->wins == ROUNDS_TO_DECIDE     ? VERDICT_WON
           : trial->losses == ROUNDS_TO_DECIDE ? VERDICT_LOST
                                               : VERDICT_OPEN;
}
