// Gives a launch its native code.
//
// clBuildProgram makes only portable bitcode. Native code is made at a launch, so it can be specialised for that
// launch: for example for its work-group size, or for buffers that do not overlap. A kernel compiled under one such set
// of assumptions is a variant. Later launches with the same assumptions reuse it.
#pragma once

#include "runtime/program/module.h"

// Finds or makes code that serves a launch of this variant. A failure is reported to `context`. New code is
// made fastest for the values in the launch's block of `arguments`, which may be NULL.
cl_int variants_find(Variants *variants, const WeftVariant *variant, const void *arguments, cl_context context,
                     CompiledVariant **compiled);
