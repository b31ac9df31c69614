// The last step of compiling a kernel: turns a finished module into machine code, and links that into an ELF shared
// object. Everything happens in memory.
#pragma once

#include "compiler/target/target.h"
#include "contracts/compiler_protocol.h"

#include <stdio.h>

// Returns null, with the reason in the log, if there is no such instruction set.
const Target *open_target(const char *instruction_set, bool optimise, FILE *log);

// Each gives null data, with the reason in the log, if it fails.
ByteSpan generate_code(const Target *target, LLVMModuleRef module, LLVMCodeGenFileType type, FILE *log);
ByteSpan link_shared_object(ByteSpan object, FILE *log);
// Generates the code and links it.
ByteSpan make_shared_object(const Target *target, LLVMModuleRef module, FILE *log);
