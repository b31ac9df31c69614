// Builds the code that saves a value of any LLVM type before a barrier, and restores it afterwards.
#pragma once

#include "compiler/ir/build.h"

// The bytes that one copy of the value takes.
uint64_t saved_size(Builder b, Type type);

// `slot` has room for `copies` values: one for each lane of a packet, or one for the whole group.
void build_save(Builder b, Value value, Value slot, unsigned copies);
Value build_restore(Builder b, Type type, Value slot, unsigned copies);
