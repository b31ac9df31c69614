// Runs lld's ELF linker in this process.
#pragma once

#include <stdbool.h>
#include <stdio.h>

#ifdef __cplusplus
extern "C" {
#endif

// The first argument is the linker's name.
bool lld_link(const char *const *arguments, size_t count, FILE *errors);

#ifdef __cplusplus
}
#endif
