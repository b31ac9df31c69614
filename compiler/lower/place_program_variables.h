// Moves the variables that a program's kernels share out of the module.
#pragma once

#include "compiler/job/job.h"

// Needs a retargeted module that still has all of the program's variables. Each shared one becomes an offset from
// WeftLaunch.variables.
void place_program_variables(Job *job);
