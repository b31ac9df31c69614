// Tracks taint for check mode: which values come from uninitialised local memory, and from which read.
#pragma once

#include "device/check/checker.h"

// The taint that identifies this read, or zero if the read does not fit in a WeftTaint.
WeftTaint taint_for_read(const Checker *checker, const Access *access);

// Gives the taint of these bytes of local memory, and clears it if they are being written. Requires
// GroupState.has_taints.
WeftTaint access_taint(Checker *checker, uintptr_t address, uint64_t size, bool writes);

// WeftCheckServices.use.
void note_use(WeftItem *item, uint32_t site, WeftTaint taint, uint64_t address, uint64_t size);
