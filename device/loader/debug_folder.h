// The folder for what debuggers and profilers read from disk, even after the process has gone: sources and objects.
#pragma once

#include <limits.h>
#include <stdbool.h>
#include <stddef.h>

// Makes weftcl-UID in the folder for temporary files. Gives an empty path unless it is this user's alone.
// The first call removes what has not been used for a week.
void debug_folder_find(char path[PATH_MAX]);

// Writes a file whole or not at all, in place of any other of that path.
bool debug_folder_publish(const char *path, const void *content, size_t size);
