// Loads a kernel's shared object without dlopen, which gets slower with each object that is already loaded. Debuggers
// do not learn of an object that is loaded this way.
#pragma once

#include <stddef.h>

typedef struct MappedObject {
    char *base; // NULL if nothing is mapped
    size_t size;
} MappedObject;

// Returns the symbol's address. NULL, with nothing mapped, if that fails or the object needs a library of its own.
void *mapped_object_load(MappedObject *object, int file, size_t file_size, const char *symbol);
void mapped_object_unload(MappedObject *object);
