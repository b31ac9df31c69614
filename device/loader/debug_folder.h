// The folder in which kernels' sources and shared objects are left for debuggers and profilers, which may read them
// after the process has gone.
#pragma once

#include <limits.h>
#include <stdbool.h>
#include <stddef.h>

// Creates weftcl-UID in the folder for temporary files, and gives its path. The path is empty if another user owns the
// folder or may write to it. The first call removes what has not been used for a week.
void debug_folder_find(char path[PATH_MAX]);

// Writes a file atomically, replacing any other of that path.
bool debug_folder_publish(const char *path, const void *content, size_t size);
