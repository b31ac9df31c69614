// The requests that make or describe portable bitcode.
#pragma once

#include "compiler/protocol.h"

#include <stdio.h>

// REQUEST_COMPILE and REQUEST_BUILD.
HelperStatus build_source(const HelperRequest *request, bool with_names, HelperReply *reply, FILE *log);

// REQUEST_LINK and REQUEST_DESCRIBE.
HelperStatus link_bitcode(const HelperRequest *request, HelperReply *reply, FILE *log);
