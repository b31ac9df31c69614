// Derives text from the grammar, with choices that depend on a seed alone.
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

enum { MOST_PARTS = 2048 };

// The parts of a kernel are its statements and expressions, numbered as they begin. Leaving one out changes no other.
typedef struct Parts {
    unsigned count;
    unsigned end[MOST_PARTS]; // the first part that is not inside this one
    bool is_left_out[MOST_PARTS];
} Parts;

typedef struct Deriver {
    uint64_t state;
    Parts *parts;
    unsigned vector_length;
    const char *capitals['Z' - 'A' + 1];
    unsigned last_number, fuel;
} Deriver;

// From 0 to count - 1.
unsigned draw(Deriver *deriver, unsigned count);
#define DRAW_FROM(deriver, options) ((options)[draw(deriver, sizeof(options) / sizeof *(options))])

// Writes what `text` becomes in a place with these traits.
void derive(Deriver *deriver, FILE *to, unsigned traits, const char *text);
