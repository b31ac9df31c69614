// The shared object that holds nothing but a program's variables. The system's loader gives them their first values.
#pragma once

#include "contracts/compiler_protocol.h"

#include <stdio.h>

// REQUEST_VARIABLES.
CompilerStatus make_variables(const CompilerRequest *request, CompilerReply *reply, FILE *log);
