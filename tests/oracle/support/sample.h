// A random kernel, and how to launch it.
#pragma once

#include "tests/oracle/support/derive.h"
#include "tests/support/test.h"

// The kernel's first arguments, which it writes. `in`, `n` and the local `passed` follow.
typedef enum Output { OUT, X, Y, Z, SUMS, OUTPUT_COUNT } Output;

typedef struct Sample {
    unsigned seed;
    char *source; // of the kernel k<seed>, which needs the prelude
    Range range;
    size_t sizes[OUTPUT_COUNT];
    bool y_is_x;
    cl_uint n[2]; // for two launches
} Sample;

extern const char sample_prelude[];

// Reads which parts to leave out, and counts them. The caller frees the source.
Sample make_sample(unsigned seed, Parts *parts);
void print_sample(FILE *to, const Sample *sample);
