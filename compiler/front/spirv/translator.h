// Turns SPIR-V into LLVM bitcode by running the Khronos translator, llvm-spirv, as a child process.
#pragma once

#include "contracts/compiler_protocol.h"

// Returns bitcode that calls OpenCL C's built-ins. If its data is null, `*error` says why the translator failed.
ByteSpan run_translator(const char *path, ByteSpan spirv, const char **error);
