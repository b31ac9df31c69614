// Checks one launch of a random kernel by itself, so that a fault which both executors share is found too.
#pragma once

#include "tests/system/oracle/harness/shared.h"

// Each returns NULL, or a description of the first fault that the caller frees.
char *check_shared(const Shared *shared);
// Empties the traces for the next launch.
char *check_traces(ItemTrace *traces, size_t item_count);
