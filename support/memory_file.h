// Files that live in memory alone.
#pragma once

#include <errno.h>
#include <sys/mman.h>

// A descriptor that closes on exec, or -1. Since Linux 6.3, a file that does not renounce being run as a program draws
// a warning or a refusal; its code can still be mapped. Earlier kernels do not know the flag.
static inline int memory_file_create(const char *name) {
    const unsigned noexec_seal = 0x0008;
    int file = memfd_create(name, MFD_CLOEXEC | noexec_seal);
    return file < 0 && errno == EINVAL ? memfd_create(name, MFD_CLOEXEC) : file;
}
