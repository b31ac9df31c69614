// The table of functions that a kernel compiled for check mode calls. contracts/check_abi.h describes each.
#pragma once

#include "device/check/checker.h"

extern const WeftCheckServices check_services;
