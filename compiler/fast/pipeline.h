// The passes by name.
#pragma once

#include "compiler/job/job.h"

typedef struct Pass {
    const char *name;
    void (*run)(Job *job);
} Pass;

// In the order that compile_kernel runs them, ending with a null name.
extern const Pass pipeline[];

// Prepares the job's own fields. The kernel must still be as the program binary has it, or already a later form.
void begin_job(Job *job);
// False if the pass failed, or left bad IR when the job asks for a check.
bool run_pass(Job *job, const Pass *pass);
void end_job(Job *job);
