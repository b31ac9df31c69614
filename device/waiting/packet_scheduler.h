// Runs tiles of fast-path code whose work-items may wait for one another.
#pragma once

#include "device/waiting/stall.h"

#include <stdbool.h>

// Takes the place of code->run. False if there was no memory to suspend work-items in, so that work is undone.
bool run_waiting_tiles(const WeftCode *code, const WeftLaunch *launch, WeftWorker *memory, Stall *stall, uint64_t first,
                       uint64_t count);
