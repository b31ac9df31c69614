// The work-group and sub-group sizes that a kernel allows and prefers.
#pragma once

#include "contracts/compiler_protocol.h"

// CL_KERNEL_WORK_GROUP_SIZE.
size_t kernel_group_limit(const KernelDescription *description);
size_t kernel_sub_group_size(const KernelDescription *description);
// CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE.
size_t kernel_group_multiple(const KernelDescription *description);
