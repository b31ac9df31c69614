// The built-ins that Clang does not know: printf, and those of some vendors' extensions.
#pragma once

#include "compiler/bridge/clang.h"

// The overloads or the type of this name, if any. They come on top of those that Clang knows.
ClangDeclarations find_extra_builtins(const char *name);
