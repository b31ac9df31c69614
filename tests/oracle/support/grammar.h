// The grammar of random kernels. Whatever it derives is valid, free of races, and has one right result.
//
// In a rule's text, `$name` is derived afresh. `$1=name` also remembers what it derived, and `$1` repeats that.
// `$(a|b)` is one of its alternatives.
// A capital, as in `$V`, stands for one choice for the whole kernel. `#` is a number unique to this use of the rule.
#pragma once

#include <stddef.h>

// What a kernel has, and what is allowed at one place in it.
typedef enum Trait {
    // Each kernel draws some of these. Leaving most out lets the rest meet more often.
    LOOPS = 1 << 0,
    JUMPS = 1 << 1,
    DIVISION = 1 << 2,
    WIDE = 1 << 3,
    REALS = 1 << 4,
    VECTORS = 1 << 5,
    ARRAYS = 1 << 6,
    STRUCTS = 1 << 7,
    CELLS = 1 << 8, // each work-item owns four elements of `x` and of `y`, which may be one buffer
    ATOMICS = 1 << 9,
    CALLS = 1 << 10,
    CURSORS = 1 << 11,
    GROUPS = 1 << 12, // the kernel may ask about its group
    BARRIERS = 1 << 13,
    COLLECTIVES = 1 << 14,
    SUB_GROUPS = 1 << 15,
    ONE_DIMENSION = 1 << 16,
    // These depend on the place.
    DEEPER = 1 << 17, // an expression may have operands
    NESTS = 1 << 18,  // a statement may hold others
    IN_KERNEL = 1 << 19,
    IN_HELPER = 1 << 20,
    IN_ITEM_LOOP = 1 << 21,  // the innermost loop has no barrier
    IN_GROUP_LOOP = 1 << 22, // the whole group may leave the innermost loop
    HAS_COUNTER = 1 << 23,
    HAS_EXIT = 1 << 24,
    MAY_RETURN = 1 << 25,   // no barrier follows
    OWNS_LOCAL = 1 << 26,   // no other work-item touches s[l]
    READS_LOCAL = 1 << 27,  // nobody writes `s`
    OWNS_CELLS = 1 << 28,   // no other work-item touches this one's cells
    READS_CELLS = 1 << 29,  // nobody in the group writes cells
    COUNTS_LOCAL = 1 << 30, // `bins` is only added to
} Trait;

typedef struct Rule {
    const char *symbol;
    unsigned weight;
    unsigned needs; // Trait, as are the next two
    const char *text;
    unsigned gives, takes; // inside the text
} Rule;

// Each ends with a rule that has no symbol. A rule of weight 0 is what a reduction puts in the symbol's place.
extern const Rule expression_rules[], statement_rules[];

// The rules' bounds rest on these.
enum { MOST_ITEMS = 512, MOST_GROUP_ITEMS = 128, INPUT_SIZE = 1 << 18, CELL_COUNT = 4, SUM_COUNT = 128, N_LIMIT = 32 };
