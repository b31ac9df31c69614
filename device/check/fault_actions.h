// What WEFTCL_ON_FAULT and WEFTCL_FAULT_LIST ask for, beyond a report.
#pragma once

#include "contracts/plain_abi.h"

// The exit status of a process that would have succeeded but for its kernels' faults.
enum { FAULT_EXIT_STATUS = 66 };

void draw_consequences(WeftItem *culprit);

// Appends a line that names this process to the file.
void list_faulty_process(const char *list);
