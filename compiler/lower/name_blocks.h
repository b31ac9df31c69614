// The first pass that both executors need for blocks.
#pragma once

#include "compiler/job/job.h"

// Requires SPIR's calling conventions.
void name_blocks(Job *job);
