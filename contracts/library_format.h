// The format of builtins.lib, the file that holds the built-in functions. builtins/pack/ writes it and the compiler
// reads it. It has a header, an index sorted by name, and then the names and the pieces. A piece is a bitcode module of
// a few functions, so the compiler need parse only the pieces that a kernel calls.
//
// The file is installed with the compiler of the same build, so the format may change between releases.
#pragma once

#include <stdint.h>

#define LIBRARY_FILE "builtins.lib"

// The prefix of the library's internal functions and tables. No name in a kernel's source can begin like this.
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
