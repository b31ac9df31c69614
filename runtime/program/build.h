// Carries out clBuildProgram, clCompileProgram and clLinkProgram, at once or in the background.
#pragma once

#include "runtime/program/program.h"

typedef void(CL_CALLBACK *BuildCallback)(cl_program program, void *user_data);

// The checked arguments of clBuildProgram, clCompileProgram or clLinkProgram.
typedef struct BuildCall {
    RequestKind kind; // REQUEST_DESCRIBE builds a program that was made from binaries
    DeviceList devices;
    const char *options;
    cl_uint input_count;
    const cl_program *inputs; // embedded headers, or what is linked
    const char *const *header_names;
    BuildCallback callback;
    void *user_data;
} BuildCall;

// Waits for earlier builds of the program, and of those that it links. With a callback it then returns as soon as the
// build has begun. After an error in the arguments or the options, the callback is not called.
cl_int build_program(cl_program program, const BuildCall *call);
