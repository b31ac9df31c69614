// The memory behind an OpenCL pipe, and the functions that kernels call to reserve, commit and count its packets.
#pragma once

#include "contracts/pipe_abi.h"

#include <stddef.h>

extern const WeftPipeServices pipe_services;

// The bytes that a pipe takes. Its WeftPipe comes first.
uint64_t pipe_size(uint32_t packet_size, uint32_t capacity);
// Makes an empty pipe in that many bytes, which are aligned as a buffer is.
void pipe_initialise(void *bytes, uint32_t packet_size, uint32_t capacity);
