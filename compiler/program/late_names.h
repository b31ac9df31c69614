// Extensions' names that a source gets only if it fails without them. Reading their declarations would cost every
// build some milliseconds, and older programs use such names for things of their own.
#pragma once

#include "compiler/bridge/clang.h"

#include <stdbool.h>

enum { LATE_NAME_RULES = 8 };

// The arguments that Clang gets, beyond the usual ones.
typedef struct LateNames {
    const char *arguments[LATE_NAME_RULES];
    size_t count;
} LateNames;

// The header that those arguments switch on.
ClangFile late_names_header(const char *path);

// Adds what the log of a failed translation asks for. False if that is nothing new.
bool late_names_add(LateNames *names, const char *log);
