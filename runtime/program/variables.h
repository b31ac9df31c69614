// Program-scope variables. Devices share a module's code, but each device has variables of its own.
#pragma once

#include "runtime/program/module.h"

// One device's copy. It lasts as long as its module.
typedef struct Variables {
    struct Variables *next;
    cl_device_id device; // held, so that no later device gets its address
    SharedObject object; // its symbol is WeftLaunch.variables; NULL if the program has none
    ForkSafeMutex constructing;
    _Atomic size_t constructed; // so many of the module's blocks have run, or are no constructors
} Variables;

// The variables that a launch of `kernel` on `device` uses. The first call for a device loads them with their initial
// values. A failure is reported to `context`.
cl_int variables_find(const Variants *kernel, cl_device_id device, cl_context context, Variables **variables);
void variables_unload_all(Module *module);
