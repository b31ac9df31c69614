// Reads and writes program binaries, as CL_PROGRAM_BINARIES gives them and clCreateProgramWithBinary takes them. They
// hold portable bitcode, and every later release must load them. The manual describes the format.
#pragma once

#include "contracts/compiler_protocol.h"
#include "runtime/object/opencl.h"

// A SPIR binary has the type CL_PROGRAM_BINARY_TYPE_INTERMEDIATE, and is stored as it came.
typedef struct Binary {
    cl_program_binary_type type;
    ByteSpan bitcode;
} Binary;

// Zero for CL_PROGRAM_BINARY_TYPE_NONE.
size_t binary_size(const Binary *binary);
void binary_write(const Binary *binary, unsigned char *bytes);

// Returns NULL, or what is wrong with the bytes. The bitcode points into them.
const char *binary_read(Binary *binary, const unsigned char *bytes, size_t size);
