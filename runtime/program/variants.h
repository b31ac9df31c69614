// The native code of one kernel: a few variants, each compiled when a launch first calls for it.
#pragma once

#include "runtime/program/module.h"

// Finds or makes code that serves a launch of this variant. A failure is reported to `context`.
cl_int variants_find(Variants *variants, const WeftVariant *variant, cl_context context, NativeCode **native);
