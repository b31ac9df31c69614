// A finished module to machine code, and machine code to an ELF shared object. Neither writes to any folder.
#pragma once

#include "compiler/target/target.h"
#include "contracts/compiler_protocol.h"

#include <stdio.h>

// Null, with the reason in the log, if there is no such instruction set.
const Target *open_target(const char *instruction_set, bool optimise, FILE *log);

// Each gives null data, with the reason in the log, if it fails.
ByteSpan generate_code(const Target *target, LLVMModuleRef module, LLVMCodeGenFileType type, FILE *log);
ByteSpan link_shared_object(ByteSpan object, FILE *log);
// Both steps.
ByteSpan make_shared_object(const Target *target, LLVMModuleRef module, FILE *log);
