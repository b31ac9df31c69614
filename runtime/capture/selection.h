// Decides from the WEFTCL_CAPTURE* settings which launches are captured, and names their files.
#pragma once

#include "support/hash.h"
#include "support/settings.h"

#include <limits.h>
#include <stdatomic.h>

static inline bool capture_is_on(void) { return setting_text(SETTING_CAPTURE); }

bool capture_selects_kernel(const char *name);
// Launches are numbered from 1.
bool capture_selects_launch(uint64_t number);

// What the process remembers of one kernel. It is never freed, and all programs with the same code share it, so a host
// program that builds its kernel afresh for each launch does not fill the disk.
typedef struct KernelHistory {
    struct KernelHistory *next;
    Hash key;
    _Atomic uint64_t launch_count;
    atomic_bool has_reported_failure, has_warned;
} KernelHistory;

// `code` is the hash of the program's bitcode. NULL without memory.
KernelHistory *kernel_history(Hash code, const char *name);

// Creates a file that did not exist, and the folder if need be. Gives its descriptor, or -1 with errno set.
int create_capture_file(const char *kernel, uint64_t launch, char path[PATH_MAX]);
