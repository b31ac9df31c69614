// How the driver asks the compiler for other candidates of a kernel's code, so that it can time them and keep the
// fastest. The first code for a kernel says which choices are open (WeftChoices), and the driver requests one
// combination at a time (WeftTuning). All candidates give the same results, bit for bit.
//
// Nothing here is stored in a program binary, so it may change between releases.
#pragma once

#include <stdbool.h>
#include <stdint.h>

// A launch's inputs are the numbers that a candidate may take as constants: the global size in each dimension, and then
// the kernel's arguments in order. A set of inputs has one bit for each.
enum { WEFT_FIRST_ARGUMENT_INPUT = 3, WEFT_INPUT_COUNT = 64 };

#define FOR_EACH_INPUT(input, set)                                                                                     \
    for (uint64_t input##_rest = (set), input; input##_rest && (input = __builtin_ctzll(input##_rest), true);          \
         input##_rest &= input##_rest - 1)

typedef struct WeftConstants {
    uint64_t inputs;                   // the set that is fixed
    uint64_t values[WEFT_INPUT_COUNT]; // zero for an input that is not
} WeftConstants;

// All zeros leaves every choice to the compiler.
typedef struct WeftTuning {
    WeftConstants constants;
    uint32_t width;         // or zero
    uint16_t dimension;     // one more than the dimension that the lanes follow, or zero
    uint8_t loops_on_lanes; // 1 to put the iterations of loops on the lanes, and not work-items
    uint8_t avoids_gathers; // 1 for a load or store in each lane, which some processors do faster
} WeftTuning;

static inline bool tuning_is_default(const WeftTuning *tuning) {
    return !tuning->constants.inputs && !tuning->width && !tuning->dimension && !tuning->loops_on_lanes &&
           !tuning->avoids_gathers;
}

typedef enum WeftTrait {
    WEFT_TRAIT_IRREGULAR =
        1 << 0,                  // the code has accesses that are not known to be contiguous, or divides by a variable
    WEFT_TRAIT_GATHERS = 1 << 1, // it has gather or scatter instructions
} WeftTrait;

// All zeros means that the kernel must not be tuned.
typedef struct WeftChoices {
    uint64_t inputs;     // the integers that the kernel uses
    uint32_t widths;     // the sum of the widths that are worth trying, with 1 for loops on the lanes
    uint16_t dimensions; // a bit for each dimension that the lanes could follow
    uint16_t traits;     // WeftTrait
} WeftChoices;
