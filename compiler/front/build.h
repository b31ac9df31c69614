// The requests that make or describe portable bitcode.
#pragma once

#include "contracts/compiler_protocol.h"

#include <stdio.h>

// REQUEST_COMPILE and REQUEST_BUILD, of source and of the other forms.
CompilerStatus build_source(const CompilerRequest *request, bool with_names, CompilerReply *reply, FILE *log);
CompilerStatus build_import(const CompilerRequest *request, CompilerReply *reply, FILE *log);

// REQUEST_LINK and REQUEST_DESCRIBE.
CompilerStatus link_bitcode(const CompilerRequest *request, CompilerReply *reply, FILE *log);
