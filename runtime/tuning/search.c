// The steps of the search for a kernel's fastest code. Each makes a candidate by changing one choice of the best so
// far.
#include "runtime/tuning/search.h"

static bool set_width(WeftTuning *candidate, const WeftCode *code, uint32_t width) {
    candidate->width = width;
    return !candidate->loops_on_lanes && width > 1 && code->choices.widths & width;
}

static bool set_dimension(WeftTuning *candidate, const WeftCode *code, unsigned dimension) {
    *candidate = (WeftTuning){.constants = candidate->constants, .dimension = (uint16_t)(dimension + 1)};
    return dimension != code->lane_dimension && code->choices.dimensions >> dimension & 1;
}

static bool is_irregular(const WeftCode *code) { return code->choices.traits & WEFT_TRAIT_IRREGULAR; }

// False if the step does not apply.
static bool take_step(uint64_t step, const WeftCode *code, const WeftConstants *steady, WeftTuning *candidate) {
    switch (step) {
    case SEARCH_CONSTANTS: candidate->constants = *steady; return steady->inputs;
    case SEARCH_LOOPS:
    case SEARCH_SCALAR:
        candidate->loops_on_lanes = true;
        return code->width > 1 && code->choices.widths & 1 && is_irregular(code) == (step == SEARCH_LOOPS);
    case SEARCH_WITHOUT_GATHERS: candidate->avoids_gathers = true; return code->choices.traits & WEFT_TRAIT_GATHERS;
    case SEARCH_WIDER:
    case SEARCH_WIDER_AGAIN:
        return set_width(candidate, code, code->width > 1 ? 2 * code->width : code->sub_group_size);
    case SEARCH_NARROWER: return set_width(candidate, code, code->width / 2);
    default: return set_dimension(candidate, code, (unsigned)step - SEARCH_ALONG_X);
    }
}

bool search_propose(Search *search, const WeftCode *code, const WeftConstants *steady, WeftTuning *candidate) {
    for (; search->step < SEARCH_DONE; search_reject(search)) {
        *candidate = search->best;
        if (take_step(search->step, code, steady, candidate)) return true;
    }
    return false;
}

bool search_is_promising(const Search *search, const WeftCode *code) {
    return search->step <= SEARCH_LOOPS && (is_irregular(code) || code->width == 1);
}

void search_accept(Search *search, const WeftTuning *candidate) {
    search->best = *candidate;
    if (search->step != SEARCH_WIDER_AGAIN && search->step != SEARCH_NARROWER) search->step++;
}

void search_reject(Search *search) {
    if (search->step == SEARCH_WIDER)
        search->step = SEARCH_NARROWER;
    else if (search->step == SEARCH_WIDER_AGAIN) // the narrower width has already lost
        search->step = SEARCH_SCALAR;
    else
        search->step++;
}
