// OpenCL C source to a portable module: spir64, with no pass run and no built-in linked.
#pragma once

#include "compiler/program/options.h"
#include "contracts/compiler_protocol.h"

#include <llvm-c/Core.h>

typedef struct Translation {
    ByteSpan source;
    const EmbeddedHeader *headers;
    size_t header_count;
    const BuildOptions *options;
    unsigned device_version; // as __OPENCL_VERSION__
    // Takes longer, but instructions know their place in the source, and every inline function has a body. Otherwise
    // one that is also `noinline` has none.
    bool is_thorough;
    bool is_stepped; // in a debugger, if it has debug information
    bool with_names; // values keep their names, for people who read the IR
    FILE *log;       // or null

    // What the result depends on, beside the above.
    IncludedFile *includes;
    size_t include_count;
    bool reads_clock;
} Translation;

// Null if the source has errors.
LLVMModuleRef translate_source(LLVMContextRef context, Translation *translation);
