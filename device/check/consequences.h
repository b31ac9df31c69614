// What WEFTCL_ON_FAULT asks for, beyond a report.
#pragma once

#include "device/plain_abi.h"

// The exit status of a process that would have succeeded but for its kernels' faults.
enum { FAULT_EXIT_STATUS = 66 };

void draw_consequences(WeftItem *culprit);
