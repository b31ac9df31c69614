// Loads the ELF shared objects that the compiler makes for kernels and program variables, from memory or from a file.
#pragma once

#include "device/loader/mapped_object.h"
#include "support/files.h"
#include "support/hash.h"

typedef struct SharedObject {
    void *symbol; // NULL if nothing is loaded
    void *handle; // from dlopen, unless the object is only mapped
    Hash hash;    // of the image, if it was loaded from memory
    size_t size;
    MappedObject mapped;
    KeptFile file; // open only if a debugger may want to read the object
} SharedObject;

// Loads a fresh copy and finds its one exported symbol. Returns NULL, or the reason for a failure, which lasts until
// this thread loads again. `label` shows in /proc/PID/maps.
const char *shared_object_load(SharedObject *object, const void *image, size_t size, const char *label,
                               const char *symbol);
// The same for a file, which may be loaded already.
const char *shared_object_open(SharedObject *object, const char *path, const char *symbol);
void shared_object_unload(SharedObject *object);
