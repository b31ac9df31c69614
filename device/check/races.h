// Checks one access against the earlier accesses to the same bytes, for data races and for uninitialised reads.
#pragma once

#include "device/check/checker.h"

// The access must lie inside its object.
void check_history(Checker *checker, const Access *access);
