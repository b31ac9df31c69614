// Lets a fuzz target build and query programs through the driver, while it dictates what the compiler answers.
#pragma once

#include "runtime/object/opencl.h"
#include "tests/system/fuzz/harness/fuzz_target.h"

extern cl_device_id device;
extern cl_context context;
void start_client(void);

// A program with every kind of argument.
extern const char sample_source[];
// Calls visit() with requests of every kind, and with what the real compiler answers.
void each_sample_request(void (*visit)(const CompilerRequest *request, const CompilerReply *reply));

// From now on, these bytes are all that comes from the compiler. They must last.
void dictate_answer(ByteSpan bytes);

// Builds a program, asks all about it and its kernels, sets their arguments and releases it. Nothing is launched.
// Returns clBuildProgram's result.
cl_int build_and_examine(cl_program program, const char *options);
cl_program program_of_source(const char *source);
