// Gives a launch the service behind OpenCL C's printf. The text of each call goes to the host program's stdout in one
// piece.
#pragma once

#include "contracts/kernel_abi.h"
#include "support/write_signals.h"

#include <stdatomic.h>
#include <stdbool.h>

// The output of one launch. Point WeftLaunch.services at `services`.
typedef struct PrintfOutput {
    WeftServices services;
    _Atomic uint64_t size;
    bool is_immediate;              // each call flushes
    BlockedSignals blocked_signals; // of the thread that began the launch
} PrintfOutput;

void printf_begin(PrintfOutput *output, bool is_immediate);
// Flushes what the launch printed. Call it before the launch's event completes.
void printf_end(PrintfOutput *output);
