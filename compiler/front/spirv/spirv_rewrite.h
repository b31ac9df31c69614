// Puts a SPIR-V module into words that the translator knows.
#pragma once

#include "compiler/front/spirv/spirv_module.h"

// The execution mode SubgroupsPerWorkgroup, which the translator would lose.
typedef struct SubGroupDemand {
    const char *kernel;
    uint32_t count;
} SubGroupDemand;

typedef struct Rewritten {
    ByteSpan module;
    SubGroupDemand *demands;
    size_t demand_count;
} Rewritten;

// The same program, with its specialisation constants fixed: as the application set them, or else at their defaults.
Rewritten spirv_rewrite(const SpirvModule *module, const Specialisation *constants, size_t constant_count);
