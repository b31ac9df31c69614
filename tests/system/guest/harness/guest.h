// Utilities for the tests in this folder, which check that the driver is a good guest in the host program's process: a
// check that it still works, threads, resource limits, and copies of it with a faulty compiler.
#pragma once

#include "tests/harness/process.h"

#include <pthread.h>
#include <stdatomic.h>
#include <sys/resource.h>
#include <unistd.h>

// Source that expands to 2^40 terms, and source that expands to nothing for as long.
extern const char endless_growth[], endless_work[];

// The text of a kernel that no cache has seen. The caller frees it.
char *new_source(void);
// Runs such a kernel on enough work-items for all cores, and checks its results.
void expect_right_results(cl_kernel kernel);
// Builds, compiles and runs a new kernel.
void expect_working_driver(void);
// Checks that the build fails, with a log that holds `part`.
void expect_build_failure(const char *source, const char *part);

// Waits until a thread of the pool has run a command.
void start_workers(void);
pthread_t start_thread(void *(*function)(void *), void *data);
void join_thread(pthread_t thread);
// Lowers the soft limit.
void lower_limit(int resource, rlim_t value);

// Copies the driver into a subfolder of the scratch folder, with an .icd file, and makes a script its compiler. In the
// script, $real is the build's own compiler. The caller frees the subfolder's path.
char *install_copy(const char *name, const char *script);
