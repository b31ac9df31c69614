// Puts a SPIR-V module into words that the translator knows.
#pragma once

#include "compiler/import/spirv_module.h"

// The same program, with its specialisation constants fixed: as the application set them, or else at their defaults.
ByteSpan spirv_rewrite(const SpirvModule *module, const Specialisation *constants, size_t constant_count);
