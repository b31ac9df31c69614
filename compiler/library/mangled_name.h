// The little that the library needs to know of how overloads are named: _Z, the name's length, the name, the
// parameters.
#pragma once

#include <stdbool.h>

enum { MANGLED_NAME_LIMIT = 256 }; // with its zero, every built-in's name is shorter

typedef struct MangledName {
    const char *base; // the name in the source, which no zero ends
    int base_length;
    const char *parameters;
} MangledName;

// False if the name is not an overload's.
bool mangled_name_parse(MangledName *parts, const char *name);

// Names the overload of PREFIXbase that has the same parameters. False if the name is no overload's, or too long.
bool mangled_name_add_prefix(char result[MANGLED_NAME_LIMIT], const char *prefix, const char *name);
