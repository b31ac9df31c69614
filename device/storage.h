// The bytes behind buffers, images and shared virtual memory.
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef struct Storage {
    unsigned char *bytes;
    void *allocation;
    size_t mapped_size; // of `allocation`, or zero if it came from the heap
} Storage;

// `alignment` is a power of two; the bytes are aligned to LIMIT_BASE_ALIGNMENT at least. Their contents are
// undefined, and large ones occupy no memory until they are touched.
bool storage_allocate(Storage *storage, size_t size, size_t alignment);

// Accepts a Storage of zeros.
void storage_free(Storage *storage);
