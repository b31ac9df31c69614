// SPIR-V or SPIR to a portable module, like those that the front end makes of source.
#pragma once

#include "compiler/program/options.h"
#include "contracts/compiler_protocol.h"

#include <llvm-c/Core.h>

// Null, with the reason in the log, if the request's input cannot be used.
LLVMModuleRef import_module(const CompilerRequest *request, const BuildOptions *options, FILE *log);

// REQUEST_INSPECT.
CompilerStatus inspect_spirv(const CompilerRequest *request, CompilerReply *reply, FILE *log);
