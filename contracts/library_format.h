// The file that holds the built-in library: a header, entries sorted by name, then the pieces and the names.
// It is written and read by one build, so the layout may change between releases.
#pragma once

#include <stdint.h>

#define LIBRARY_FILE "builtins.lib"

// Begins the names of the library's own helpers and tables. No name in a kernel's source can.
#define LIBRARY_PRIVATE_PREFIX "weft."

// Offsets count from the start of the file.
typedef struct LibraryEntry {
    uint32_t name_offset; // of a string that ends in a zero
    uint32_t piece_offset;
    uint32_t piece_size;
} LibraryEntry;

typedef struct LibraryIndex {
    uint32_t file_size;
    uint32_t entry_count;
    LibraryEntry entries[];
} LibraryIndex;
