// The program object: its source or IL, and for each of its devices the module that was last built or loaded.
#pragma once

#include "runtime/platform/context.h"
#include "runtime/program/module.h"

typedef enum ProgramOrigin {
    PROGRAM_FROM_SOURCE,
    PROGRAM_FROM_IL,
    PROGRAM_FROM_BINARY,
    PROGRAM_FROM_LINK
} ProgramOrigin;

struct _cl_program {
    Object object;
    ProgramOrigin origin;
    char *source; // or NULL
    ByteSpan il;  // or empty
    cl_uint device_count;
    cl_device_id *devices; // held

    // Under the object's lock.
    Module **modules; // held, one for each device; NULL before the first build
    size_t kernel_count;
    Specialisation *constants; // all that the IL has
    size_t constant_count;
};

// A list of devices as the API gives it: NULL stands for all.
typedef struct DeviceList {
    cl_uint count;
    const cl_device_id *devices;
} DeviceList;

// Whether the list selects that device of the program's, directly or through a sub-device made by fission.
bool program_device_is_selected(cl_program program, cl_uint device_index, DeviceList list);

// A program for some of the context's devices, with no source and no modules. NULL without memory.
cl_program program_create(cl_context context, ProgramOrigin origin, DeviceList devices);

// The place in the program's list of `device`, or else of a device that it was partitioned from; -1 if neither is
// there. `device` may be any value.
int program_find_device(cl_program program, cl_device_id device);

// Takes the program's lock at a moment when no build is in progress for the listed devices, and waits for that if need
// be. A build is over before it calls the host program, so its callbacks do not wait for themselves.
void program_lock_when_idle(cl_program program, DeviceList devices);

// These return a held module, or NULL. A sub-device that nothing was built for has its parent's module. All but the
// first wait for a build in progress.
Module *program_module(cl_program program, cl_uint device_index);
Module *program_finished_module(cl_program program, cl_uint device_index);
Module *program_any_executable(cl_program program);

// While a kernel is attached the program is not built again, so its modules can be read without the lock.
// Attaching waits for a build in progress, and gives false if the program has no executable.
bool program_attach_kernel(cl_program program);
void program_detach_kernel(cl_program program);
// As program_module, but it takes no lock and no hold. A kernel must be attached, or the lock held.
Module *program_module_unlocked(cl_program program, cl_uint device_index);
