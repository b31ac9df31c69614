// The native code of one kernel: a few variants, each compiled when a launch first calls for it.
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

// Finds or makes code that serves a launch of this variant. A failure is reported to `context`.
cl_int variants_find(Variants *variants, const WeftVariant *variant, cl_context context, NativeCode **native);
void variants_unload(Variants *variants);
