// Allocates the memory of small buffers. Neighbours are separated by a gap, so that a kernel's small overrun does no
// harm. The gap takes up no memory until it is touched.
#pragma once

#include <stddef.h>

enum {
    SLAB_UNIT = 4 << 10, // blocks are aligned to this, and a multiple of it in size
    SLAB_LARGEST_BLOCK = 32 * SLAB_UNIT,
    SLAB_GAP = 4 * SLAB_UNIT, // before and after each block
};

typedef struct Slab Slab;

// A zeroed block of `size` bytes, at most SLAB_LARGEST_BLOCK, and the slab that it lies in. NULL without memory.
unsigned char *slab_allocate(size_t size, Slab **slab);
void slab_free(Slab *slab, const unsigned char *block);
