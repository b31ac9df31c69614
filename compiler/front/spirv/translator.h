// Runs the Khronos translator, llvm-spirv, as a program of its own.
#pragma once

#include "contracts/compiler_protocol.h"

// LLVM bitcode that calls OpenCL C's built-ins. If its data is null, `complaint` says what the translator did instead.
ByteSpan run_translator(const char *path, ByteSpan spirv, const char **complaint);
