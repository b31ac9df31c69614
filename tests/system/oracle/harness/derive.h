// Generates the text of a random kernel from the grammar (see grammar.h), with choices that depend on a seed alone.
#pragma once

#include "tests/system/oracle/harness/grammar.h"

#include <stdbool.h>
#include <stdio.h>

enum { MOST_PARTS = 4096 };

// The parts of a kernel are its statements and expressions, numbered as they begin. Leaving one out changes no other.
typedef struct Parts {
    unsigned count;
    unsigned end[MOST_PARTS]; // the first part that is not inside this one
    bool is_left_out[MOST_PARTS];
} Parts;

enum { MOST_BINDINGS = 256 };

typedef struct Binding {
    char *name, *text;
} Binding;

typedef struct Deriver {
    uint64_t state;
    Parts *parts;
    unsigned vector_length;
    Binding bindings[MOST_BINDINGS]; // a stack, on which a later name hides an earlier
    unsigned binding_count;
    unsigned last_number, fuel;
} Deriver;

// From 0 to count - 1.
unsigned draw(Deriver *deriver, unsigned count);
#define DRAW_FROM(deriver, options) ((options)[draw(deriver, sizeof(options) / sizeof *(options))])

// Makes `$Name` stand for the text.
void bind_name(Deriver *deriver, const char *name, const char *text);
// Forgets all but the oldest `count` bindings.
void unbind_names(Deriver *deriver, unsigned count);

// Writes what `text` becomes in a place with these traits. Names that the text itself binds stay bound.
void derive(Deriver *deriver, FILE *to, Trait traits, const char *text);
