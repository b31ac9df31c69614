// A sample is one random kernel, with the range and the arguments to launch it with.
#pragma once

#include "tests/harness/test.h"
#include "tests/system/oracle/harness/derive.h"
#include "tests/system/oracle/harness/shared.h"

// The kernel's first arguments, which it writes. The executors must agree on them.
typedef enum Output { OUT, X, Y, Z, SUMS, SHARED, OUTPUT_COUNT } Output;
enum { TRACES_ARGUMENT = OUTPUT_COUNT, IN_ARGUMENT, N_ARGUMENT, PASSED_ARGUMENT, ARGUMENT_COUNT };

typedef struct Sample {
    unsigned seed;
    char *source; // of the kernel k<seed>, which needs the head
    Range range;
    size_t sizes[OUTPUT_COUNT];
    size_t item_count;
    bool y_is_x, is_traced;
    cl_uint n[2]; // for two launches
} Sample;

// Reads which parts to leave out, and counts them. The caller frees the source.
Sample make_sample(unsigned seed, Parts *parts);
// What comes before the samples in a program. A size of 0 leaves sub-groups to the driver. The caller frees the text.
char *write_head(unsigned sub_group_size);
void print_sample(FILE *to, const Sample *sample);
