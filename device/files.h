// Reading and writing whole files.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <sys/types.h>

// The content of an open file of known size, which the caller deallocates. NULL if it cannot be read in full.
void *file_read(int file, size_t size);

// False, with errno set, unless every byte was written. Past the host's file size limit it raises no SIGXFSZ.
bool file_write(int file, off_t offset, const void *bytes, size_t size);

// Whether the host's limit lets a file be this long.
bool file_size_allowed(size_t size);

// Moves a descriptor that stays open out of the way of a host that closed its standard streams. -1 on failure.
int file_keep(int file);
