// Sets up a capture's memory and arguments on any driver, and launches its kernel. Each function gives NULL, or why it
// failed.
#pragma once

#include "tools/weftcl/capture_file.h"
#include "tools/weftcl/opencl.h"

typedef struct ReplayedLaunch {
    Session *session;
    const Capture *capture;
    cl_command_queue queue;
    cl_kernel kernel;
    struct DeviceMemory *memories; // one for each of the capture's
} ReplayedLaunch;

const char *prepare_launch(ReplayedLaunch *launch, Session *session, const Capture *capture, cl_program program);
const char *restore_inputs(const ReplayedLaunch *launch);
// Returns when the kernel has finished.
const char *run_launch(const ReplayedLaunch *launch);
const char *read_back(const ReplayedLaunch *launch, size_t memory, void *bytes);
