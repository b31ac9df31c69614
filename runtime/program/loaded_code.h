// HEAD
#pragma once

#include "contracts/compiler_protocol.h"
#include "device/launch/launch.h"
#include "device/loader/shared_object.h"
#include "runtime/object/opencl.h"
#include "support/fork_safe_mutex.h"

// Past this many special variants, launches take the general one.
enum { VARIANT_LIMIT = 8 };

typedef struct CompiledVariant {
    WeftVariant variant;
    SharedObject object;
    NativeCode native;
} CompiledVariant;

typedef struct Variants {
    struct Module *module;
    const KernelDescription *description;
    bool is_debugged, is_checked;
    bool is_plain; // so that the general variant serves all launches
    // Filled from the front and never changed, so launches read it without a lock. The last is the general variant.
    CompiledVariant *_Atomic compiled[VARIANT_LIMIT + 1];
    ForkSafeMutex compiling;
} Variants;

// One device's copy. It lasts as long as its module.
typedef struct Variables {
    struct Variables *next;
    cl_device_id device; // held, so that no later device gets its address
    SharedObject object; // its symbol is WeftLaunch.variables; NULL if the program has none
    ForkSafeMutex constructing;
    _Atomic size_t constructed; // so many of the module's blocks have run, or are no constructors
} Variables;

void variants_unload(Variants *variants);
// Frees the whole list.
void variables_unload(Variables *list);
