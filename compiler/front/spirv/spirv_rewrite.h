// Rewrites a SPIR-V module into an equivalent one that the Khronos translator accepts.
#pragma once

#include "compiler/front/spirv/spirv_module.h"

// The execution mode SubgroupsPerWorkgroup, which the translator would lose.
typedef struct SubGroupRequirement {
    const char *kernel;
    uint32_t count;
} SubGroupRequirement;

typedef struct Rewritten {
    ByteSpan module;
    SubGroupRequirement *requirements;
    size_t requirement_count;
} Rewritten;

// The same program, with its specialisation constants fixed: as the application set them, or else at their defaults.
Rewritten spirv_rewrite(const SpirvModule *module, const Specialisation *constants, size_t constant_count);
