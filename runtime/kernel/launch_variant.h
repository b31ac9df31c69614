// Works out which variant of a kernel a launch needs: what the compiler may assume about its grid and its arguments.
#pragma once

#include "runtime/kernel/kernel.h"

// The most specialised variant that serves this grid with the kernel's present arguments.
WeftVariant variant_of_launch(cl_kernel kernel, const Variants *variants, const WeftLaunch *grid);
