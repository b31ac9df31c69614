// Declares the built-ins that Clang does not: printf, and those of some vendors' extensions.
#pragma once

#include "compiler/bridge/clang.h"

// Gives the overloads or the type of this name, if any. They are added to those that Clang knows.
ClangDeclarations find_extra_builtins(const char *name);
// The same, without the overloads that are only there so that source for other compilers builds.
ClangDeclarations find_specified_builtins(const char *name);
