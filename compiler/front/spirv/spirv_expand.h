// Replaces the SPIR-V instructions that the translator does not support by simpler ones that mean the same.
#pragma once

#include "compiler/front/spirv/spirv_writer.h"

// False, having written nothing, if the instruction can stay as it is.
bool expand_instruction(SpirvWriter *w, Instruction instruction);
