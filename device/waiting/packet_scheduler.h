// Runs the tiles of a vectorised kernel whose work-items may wait for one another, as in a spin lock. It suspends the
// waiting lanes, so that the work-items that they wait for can run.
#pragma once

#include "device/waiting/stall.h"

#include <stdbool.h>

// Call this instead of code->run. False if there was no memory to suspend work-items in, so that some have not run.
bool run_waiting_tiles(const WeftCode *code, const WeftLaunch *launch, WeftWorker *memory, Stall *stall, uint64_t first,
                       uint64_t count);
