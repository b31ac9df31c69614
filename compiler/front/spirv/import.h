// SPIR-V or SPIR to a portable module, like those that the front end makes of source.
#pragma once

#include "compiler/program/options.h"
#include "contracts/compiler_protocol.h"

#include <llvm-c/Core.h>

// Null, with the reason in the log, if the request's input cannot be used.
LLVMModuleRef import_module(const HelperRequest *request, const BuildOptions *options, FILE *log);

// REQUEST_INSPECT.
HelperStatus inspect_spirv(const HelperRequest *request, HelperReply *reply, FILE *log);
