// Runs a kernel through one of the two pipelines, which are lists of passes: the fast one, or the plain one.
#pragma once

#include "compiler/job/job.h"

typedef struct Pass {
    const char *name;
    void (*run)(Job *job);
} Pass;

#define PASS(name) {#name, name}

// Each lists its passes in order, and ends with a null name.
extern const Pass fast_pipeline[], plain_pipeline[];

// Prepares the job's own fields. The kernel must still be as the program binary has it, or already a later form.
void begin_job(Job *job);
// False if the pass failed, or left bad IR when the job asks for a check.
bool run_pass(Job *job, const Pass *pass);
void end_job(Job *job);

// Leaves in the module a WeftCode and what it needs, ready for code generation. The module comes straight from a
// program binary. False if the kernel cannot be compiled.
bool compile_kernel(Job *job);
