// What every clRetain* and clRelease* entry point does.
#pragma once

#include "runtime/object/object.h"

// Both check the handle. Releasing more than was retained counts as an invalid handle.
cl_int object_retain(void *handle, ObjectType type);
cl_int object_release(void *handle, ObjectType type);
