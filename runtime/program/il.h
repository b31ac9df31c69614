// Gives a program its SPIR-V module, and sets the module's specialisation constants.
#pragma once

#include "runtime/program/program.h"

// Gives a new program a copy of the module, if that is well formed, and the list of its specialisation constants.
cl_int il_load(cl_program program, ByteSpan il);

// NULL if the module has none with that id.
Specialisation *il_find_constant(cl_program program, cl_uint id);
void il_set_constant(cl_program program, Specialisation *constant, const void *value);
// NULL without memory.
Specialisation *il_copy_constants(cl_program program);
