// Makes a capture's program again on any driver.
#pragma once

#include "tools/weftcl/capture_file.h"
#include "tools/weftcl/opencl.h"

// NULL, or why it failed, with the build log if there is one.
const char *build_captured_program(Session *session, const Capture *capture, cl_program *program);
