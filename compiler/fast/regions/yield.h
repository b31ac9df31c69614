// Builds the fast path's calls to the driver's scheduler, which contracts/yield_abi.h describes.
#pragma once

#include "compiler/ir/build.h"
#include "contracts/yield_abi.h"

// A call of YIELD_PRIMITIVE, which lower_yields turns into the real call once it is in the group function.
Value build_yield(Builder b, WeftYieldReason reason, Value detail, Value lanes, WeftProgramPoint at);

// The WeftScheduler of that WeftWorker, and whether its flag at that offset is set.
Value build_scheduler(Builder b, Value worker);
Value build_scheduler_flag(Builder b, Value worker, size_t offset);

// The WeftPolling of a loop that is not stuck, after so many iterations.
Value build_polling(Builder b, Value iterations);
