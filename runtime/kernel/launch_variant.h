// What a launch can promise the compiler.
#pragma once

#include "runtime/kernel/kernel.h"

// The most special variant that serves this grid with the kernel's present arguments.
WeftVariant variant_of_launch(cl_kernel kernel, const Variants *variants, const WeftLaunch *grid);
