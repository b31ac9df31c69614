// Starts and ends check mode for one launch. Check mode reports faults in a running kernel, such as accesses out of
// bounds, data races and divergent barriers. A checked launch runs on the plain executor, on one thread, a group at a
// time.
#pragma once

#include "contracts/plain_abi.h"
#include "device/check/checked_launch.h"

typedef struct Checker Checker;

// NULL without memory.
Checker *check_begin(const CheckedLaunch *launch, const WeftPlainCode *code, const WeftLaunch *grid);
void check_end(Checker *checker);

// Called before each group runs, once its work-items have their ids. Groups come in the order of their numbers.
void check_enter_group(Checker *checker, WeftGroup *group, uint64_t number);
