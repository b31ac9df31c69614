// The C interface to lld's ELF linker, which runs in this process.
#pragma once

#include <stdbool.h>
#include <stdio.h>

#ifdef __cplusplus
extern "C" {
#endif

// Takes a command line, starting with the linker's name. On failure, lld's messages are written to `errors`.
bool lld_link(const char *const *arguments, size_t count, FILE *errors);

#ifdef __cplusplus
}
#endif
