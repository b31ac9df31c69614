// The requests that make or describe portable bitcode.
#pragma once

#include "contracts/compiler_protocol.h"

#include <stdio.h>

// REQUEST_COMPILE and REQUEST_BUILD, of source and of the other forms.
HelperStatus build_source(const HelperRequest *request, bool with_names, HelperReply *reply, FILE *log);
HelperStatus build_import(const HelperRequest *request, HelperReply *reply, FILE *log);

// REQUEST_LINK and REQUEST_DESCRIBE.
HelperStatus link_bitcode(const HelperRequest *request, HelperReply *reply, FILE *log);
