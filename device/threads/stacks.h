// The stacks of one thread's fibres: equal in size, aligned to it, and each above a guard.
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef struct Stacks {
    void *mapping;
    unsigned char *first;
    size_t size, count;
    size_t open_count; // the others are only address space
} Stacks;

// Makes room for `count` stacks of `size`, a power of two, and keeps those that already suit. False without memory.
bool stacks_reserve(Stacks *stacks, size_t size, size_t count);
// The end of a stack, or NULL without memory.
unsigned char *stacks_top(Stacks *stacks, size_t index);
// Accepts a Stacks of zeros.
void stacks_free(Stacks *stacks);
