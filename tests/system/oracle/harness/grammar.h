// The grammar from which the differential test makes its random kernels. Whatever it derives is valid OpenCL C, ends,
// and has one right result. Traits say what a kernel has and what is allowed at a place in it, and so which rules fit.
//
// A rule's text is OpenCL C with these marks in it:
//   $name         text derived afresh from one of the rules for the symbol `name`
//   $(a|b)        one of the alternatives
//   $1=name       as `$name`, and `$1` repeats that text within the rule
//   $Name=name    derives text but writes nothing; `$Name` is that text in the rest of the rule and in all that is
//   $Name=(a|b)   derived from there. This is how a rule hands arguments to others
//   #             a number unique to this use of the rule
#pragma once

#include <stddef.h>
#include <stdint.h>

// What a kernel has, and what is allowed at one place in it.
typedef enum Trait {
    NO_TRAITS = 0,
    // Each kernel draws some of these (see families.c). Leaving most out lets the rest meet more often.
    LOOPS = 1ull << 0,
    JUMPS = 1ull << 1,
    DIVISION = 1ull << 2,
    WIDE = 1ull << 3,
    REALS = 1ull << 4,
    VECTORS = 1ull << 5,
    ARRAYS = 1ull << 6,
    STRUCTS = 1ull << 7,
    CELLS = 1ull << 8, // each work-item owns four elements of `x` and of `y`, which may be one buffer
    ATOMICS = 1ull << 9,
    CALLS = 1ull << 10,
    CURSORS = 1ull << 11,
    GROUPS = 1ull << 12, // the kernel may ask about its group
    BARRIERS = 1ull << 13,
    COLLECTIVES = 1ull << 14,
    SUB_GROUPS = 1ull << 15, // functions that the whole sub-group calls
    ONE_DIMENSION = 1ull << 16,
    DIVERGENT_CALLS = 1ull << 17, // sub-group functions that only some work-items call
    OVERFLOWS = 1ull << 18,
    TYPES = 1ull << 19,
    CASTS = 1ull << 20,
    UNSET = 1ull << 21,
    POLLS = 1ull << 22, // loops that watch memory, but never wait
    LOCKS = 1ull << 23,
    WAITS = 1ull << 24,
    LOCK_STEP = 1ull << 25,
    MUST_MEET = 1ull << 26, // later code counts on work-items that part having met again
    // These depend on the place.
    DEEPER = 1ull << 32, // an expression may have operands
    NESTS = 1ull << 33,  // a statement may hold others
    IN_KERNEL = 1ull << 34,
    IN_HELPER = 1ull << 35,
    IN_ITEM_LOOP = 1ull << 36,  // the innermost loop has no barrier
    IN_GROUP_LOOP = 1ull << 37, // the whole group may leave the innermost loop
    IN_NESTED_LOOP = 1ull << 38,
    HAS_COUNTER = 1ull << 39,
    HAS_EXIT = 1ull << 40,     // the label $Exit lies ahead
    HAS_LABELS = 1ull << 41,   // the labels that are numbered $Labels may be jumped to, for a unit of fuel
    HAS_FLAG = 1ull << 42,     // the statement $Stop makes this round a loop's last
    HAS_KEPT = 1ull << 43,     // a value is in scope that $Read reads and $Change changes
    MAY_RETURN = 1ull << 44,   // nobody waits for this work-item later
    GROUP_STAYS = 1ull << 45,  // others will wait for this group, so it may not return
    OWNS_LOCAL = 1ull << 46,   // no other work-item touches s[l]
    READS_LOCAL = 1ull << 47,  // nobody writes `s`
    OWNS_CELLS = 1ull << 48,   // no other work-item touches this one's cells
    READS_CELLS = 1ull << 49,  // nobody in the group writes cells
    COUNTS_LOCAL = 1ull << 50, // `bins` is only added to
    LOCKS_LOCAL = 1ull << 51,  // `local_guards` is ready for use
    CONVERGES = 1ull << 52,    // the source's structure says which work-items are here together
    AMONG_STEPS = 1ull << 53,  // a kept value was declared by the whole group
    BY_SUB_GROUP = 1ull << 54, // a whole sub-group waits, and its first work-item acts for it
    // Every way out of the middle of a statement.
    LEAPS = IN_ITEM_LOOP | IN_HELPER | HAS_EXIT | HAS_LABELS | MAY_RETURN,
} Trait;

typedef struct Rule {
    const char *symbol;
    unsigned weight;
    Trait needs;
    const char *text;
    Trait gives, takes; // inside the text
    Trait unless;       // any of these rules it out
} Rule;

#pragma GCC diagnostic ignored "-Wmissing-field-initializers" // Few rules use the last three fields.

// Each ends with a rule that has no symbol. A rule of weight 0 is what a reduction puts in the symbol's place.
extern const Rule expression_rules[], statement_rules[], control_flow_rules[], value_rules[], sub_group_rules[],
    waiting_rules[], lock_step_rules[];
