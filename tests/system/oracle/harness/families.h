// Chooses which families of features, such as loops, barriers or locks, a random kernel uses.
#pragma once

#include "tests/system/oracle/harness/derive.h"

// ORACLE_FAMILIES overrules the draw: it lists names, with commas between. Every kernel has a family that is listed as
// `name`, and none has one that is listed as `-name`.
Trait draw_families(Deriver *deriver);
