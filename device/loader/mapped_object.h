// Maps a kernel's shared object without the C library's loader, whose every load walks all that is loaded. Debuggers
// do not hear of such an object.
#pragma once

#include <stddef.h>

typedef struct MappedObject {
    char *base; // NULL if nothing is mapped
    size_t size;
} MappedObject;

// Returns the symbol's address. NULL, with nothing mapped, if that fails or the object needs a library of its own.
void *mapped_object_load(MappedObject *object, int file, size_t file_size, const char *symbol);
void mapped_object_unload(MappedObject *object);
