// Lets a test of the front end check a build's status and log, or the one number that its kernel writes.
#pragma once

#include "tests/harness/test.h"

#define GIVES(value) "kernel void k(global int *out) { *out = " value "; }\n"

// Runs one work-item of the named kernel, and gives the number that it writes.
int run_named(cl_program program, const char *name);
// Builds source that has one kernel, and gives the number that it writes.
int result_of(const char *source, const char *options);
// Builds with an empty log and gives this result: optimised and not, and on the plain executor.
void expect_result(const char *source, const char *options, const char *kernel, int wanted);

// With a null `part`, the log must be empty.
void expect_log(const char *source, const char *options, cl_int status, const char *part);
void expect_failure(const char *source, const char *part);
void expect_clean(const char *source, const char *options);

cl_program compile(const char *source);
// Releases the inputs. A failed link gives a program too, for its log.
cl_program link_programs(cl_program first, cl_program second, const char *options, cl_int status);
