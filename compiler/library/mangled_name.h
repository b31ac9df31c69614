// Splits and builds the mangled names of overloaded functions. Such a name is _Z, the length of the source name, that
// name, and the parameters' types: `_Z3sinf` is sin(float).
#pragma once

#include <stdbool.h>

enum { MANGLED_NAME_LIMIT = 256 }; // every built-in's name fits, with its terminator

typedef struct MangledName {
    const char *base; // the name in the source; not null-terminated
    int base_length;
    const char *parameters;
} MangledName;

// False if the name is not mangled.
bool mangled_name_parse(MangledName *parts, const char *name);

// Writes the mangled name of PREFIXbase with the same parameters: "native_" and `_Z3sinf` give `_Z10native_sinf`. False
// if the name is not mangled, or the result is too long.
bool mangled_name_add_prefix(char result[MANGLED_NAME_LIMIT], const char *prefix, const char *name);
