// Shadow memory: who last wrote and read each byte. It goes by address, so buffers that overlap share it.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// An access that has happened. Time zero means none.
typedef struct Stamp {
    uint32_t time, item, site;
} Stamp;

typedef struct Cell {
    Stamp write;
    Stamp reads[2]; // the second is the latest that was not ordered after the first
} Cell;

enum { SHADOW_PAGE = 1024, SHADOW_WORD_SHIFT = 2 };

// A cell stands for a word until the page sees an access to part of one, and from then on for a byte.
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
    bool is_full;  // some page went without cells
} Shadow;

// The page around `address`, valid until the next call, or NULL if there is no room for it.
const ShadowPage *shadow_page(Shadow *shadow, uintptr_t address, bool needs_bytes);
void shadow_free(Shadow *shadow);
