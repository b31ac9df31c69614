// Check mode, as launching and the plain executor see it. A checked launch runs on one thread, a group at a time.
#pragma once

#include "contracts/plain_abi.h"
#include "device/check/checked_launch.h"

typedef struct Checker Checker;

// NULL without memory.
Checker *check_begin(const CheckedLaunch *launch, const WeftPlainCode *code, const WeftLaunch *grid);
void check_end(Checker *checker);

// Once the group's work-items have their ids.
void check_enter_group(Checker *checker, WeftGroup *group, uint64_t number);
