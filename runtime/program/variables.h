// Gives a launch its program-scope variables. Devices share a module's code, but each device has variables of its own.
#pragma once

#include "runtime/program/module.h"

// The variables that a launch of `kernel` on `device` uses. The first call for a device loads them with their initial
// values. A failure is reported to `context`.
cl_int variables_find(const Variants *kernel, cl_device_id device, cl_context context, Variables **variables);

// Of their present values.
Hash variables_hash(const Module *module, const Variables *variables);
