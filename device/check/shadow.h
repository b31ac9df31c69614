// Check mode's shadow memory, which records for each byte of the kernel's memory who last wrote and read it, and when.
// It is indexed by address, so buffers that overlap share their records.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// An earlier access: its time, its work-item's number in the launch, and its site. Time zero means none.
typedef struct AccessStamp {
    uint32_t time, item, site;
} AccessStamp;

// The history of one word or one byte.
typedef struct Cell {
    AccessStamp write;
    AccessStamp reads[2]; // the second is the latest that was not ordered after the first
} Cell;

enum { SHADOW_PAGE = 1024, SHADOW_WORD_SHIFT = 2 };

// The cells for SHADOW_PAGE bytes. A cell covers 1 << shift bytes: a word at first, and a byte once any access to the
// page has touched only part of a word.
typedef struct ShadowPage {
    uintptr_t number;
    Cell *cells;
    unsigned shift;
} ShadowPage;

// Starts as zeros.
typedef struct Shadow {
    ShadowPage *pages; // a hash table
    size_t page_count, capacity;
    uint64_t size; // of all cells
    bool is_full;  // there was no room for some page, so accesses have been missed
} Shadow;

// The page around `address`, valid until the next call, or NULL if there is no room for it.
const ShadowPage *shadow_page(Shadow *shadow, uintptr_t address, bool needs_bytes);
void shadow_free(Shadow *shadow);
