// Stores check mode's shadow memory as a hash table of pages, with linear probing. A page is allocated when it is first
// touched and lasts for one launch. It starts with a cell for each word, and is split into a cell for each byte only if
// needed, which takes four times the space.
#include "device/check/shadow.h"

#include "contracts/check_abi.h"
#include "device/machine/limits.h"
#include "support/allocate.h"

// The cells may take up to 1 / MEMORY_SHARE of the device's memory.
enum { MEMORY_SHARE = 4, FIRST_CAPACITY = 256 };

static ShadowPage *find_slot(const Shadow *shadow, uintptr_t number) {
    size_t index = number * GOLDEN_RATIO >> 32;
    for (;; index++) {
        ShadowPage *page = &shadow->pages[index & (shadow->capacity - 1)];
        if (page->number == number || !page->cells) return page;
    }
}

static bool grow_table(Shadow *shadow) {
    Shadow grown = *shadow;
    grown.capacity = shadow->capacity ? 2 * shadow->capacity : FIRST_CAPACITY;
    grown.pages = allocate_array(grown.capacity, sizeof *grown.pages);
    if (!grown.pages) return false;
    for (size_t i = 0; i < shadow->capacity; i++)
        if (shadow->pages[i].cells) *find_slot(&grown, shadow->pages[i].number) = shadow->pages[i];
    deallocate(shadow->pages);
    *shadow = grown;
    return true;
}

static size_t size_of_cells(unsigned shift) { return (SHADOW_PAGE >> shift) * sizeof(Cell); }

// Allocates a page, or splits an existing one into bytes.
static ShadowPage *make_page(Shadow *shadow, uintptr_t number, unsigned shift) {
    if (shadow->size > device_limits()->memory_size / MEMORY_SHARE) return NULL;
    if (2 * shadow->page_count >= shadow->capacity && !grow_table(shadow)) return NULL;
    Cell *cells = allocate(size_of_cells(shift));
    if (!cells) return NULL;
    ShadowPage *page = find_slot(shadow, number);
    if (page->cells) {
        for (size_t i = 0; i < SHADOW_PAGE; i++) cells[i] = page->cells[i >> page->shift];
        shadow->size -= size_of_cells(page->shift);
        deallocate(page->cells);
    } else {
        shadow->page_count++;
    }
    shadow->size += size_of_cells(shift);
    *page = (ShadowPage){number, cells, shift};
    return page;
}

const ShadowPage *shadow_page(Shadow *shadow, uintptr_t address, bool needs_bytes) {
    uintptr_t number = address / SHADOW_PAGE;
    ShadowPage *page = shadow->capacity ? find_slot(shadow, number) : NULL;
    if (page && page->cells && !(needs_bytes && page->shift)) return page;
    page = make_page(shadow, number, needs_bytes ? 0 : SHADOW_WORD_SHIFT);
    shadow->is_full |= !page;
    return page;
}

void shadow_free(Shadow *shadow) {
    for (size_t i = 0; i < shadow->capacity; i++) deallocate(shadow->pages[i].cells);
    deallocate(shadow->pages);
}
