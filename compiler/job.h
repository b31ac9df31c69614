// One kernel on its way from portable bitcode to a work-group function. Every pass takes the job.
#pragma once

#include "compiler/target.h"
#include "device/kernel_abi.h"

#include <stdio.h>

typedef struct JobOptions {
    WeftVariant variant;
    unsigned width;          // forced on every kernel that uses no sub-group; 0 lets the compiler choose
    unsigned sub_group_size; // the device's, unless the kernel requires its own
    bool optimise;
    bool flush_subnormals;
    bool verify; // check the module after each pass
} JobOptions;

typedef struct Job {
    LLVMContextRef context;
    LLVMModuleRef module;
    LLVMValueRef kernel;
    const Target *target;
    JobOptions options;
    FILE *report; // for WEFTCL_LOG=vectorise
    FILE *errors; // why the job failed, for the user
} Job;

// Leaves in the module a WeftCode and what it needs, ready for code generation. The module comes straight from a
// program binary. False if the kernel cannot be compiled.
bool compile_kernel(Job *job);

// The command `weftcl-compiler passes`, which runs the passes that it is given on textual IR.
int run_pass_command(int argc, char **argv);
