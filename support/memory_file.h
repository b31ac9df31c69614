// Creates anonymous files that exist only in memory (memfd).
#pragma once

#include <errno.h>
#include <sys/mman.h>

// Returns a descriptor that closes on exec, or -1. Since Linux 6.3, a file without MFD_NOEXEC_SEAL may draw a warning
// or be refused. The seal forbids exec, but not mapping the file's code. Earlier kernels reject the flag.
static inline int memory_file_create(const char *name) {
    const unsigned noexec_seal = 0x0008;
    int file = memfd_create(name, MFD_CLOEXEC | noexec_seal);
    return file < 0 && errno == EINVAL ? memfd_create(name, MFD_CLOEXEC) : file;
}
