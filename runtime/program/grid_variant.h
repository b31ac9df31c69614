// Works out what the compiler may assume about a launch from its grid alone: its offsets, sizes and work-group size.
#pragma once

#include "runtime/program/loaded_code.h"

// The largest global id or buffer size, in bytes, that WEFT_ASSUME_SMALL_IDS and WEFT_ASSUME_SMALL_BUFFERS allow.
enum { SMALL_LIMIT = 1 << 30 };

// Adds to `variant` what holds for this grid. With `observes_groups`, a uniform group size becomes a part of it too.
void variant_describe_grid(WeftVariant *variant, const WeftLaunch *grid, bool observes_groups);

// The variant for a kernel that was enqueued on the device. Its block can capture any pointer, so nothing is assumed
// about buffers.
WeftVariant variant_of_child(const Variants *variants, const WeftLaunch *grid);
