// Copies and fills blocks of memory, for the commands that read, write, copy and fill buffers and images. Large blocks
// are spread over a pool's threads.
#pragma once

#include "device/memory/block.h"
#include "device/threads/pool.h"

enum { LARGEST_PATTERN = 128 };

typedef struct Pattern {
    size_t size; // a power of two
    unsigned char bytes[LARGEST_PATTERN];
} Pattern;

// The blocks have the same shape. Outside a command, `pool` is NULL and the caller's thread does all the work.
void copy_block(Pool *pool, Block to, Block from);

// The block's width is a multiple of the pattern's size.
void fill_block(Pool *pool, Block to, const Pattern *pattern);
