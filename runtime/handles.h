// Which addresses hold one of the driver's objects. A wild or released handle is refused without being read.
#pragma once

#include <stdbool.h>

// Handles lie at least this many bytes apart.
enum { HANDLE_SPACING = 64 };

// False without memory.
bool handle_add(const void *handle);
void handle_remove(const void *handle);
bool handle_exists(const void *handle);
