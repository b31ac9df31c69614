// Calls of the primitives that find things outside a kernel's code.
#pragma once

#include "compiler/ir/build.h"

#include <stddef.h>

// Calls a function without side effects that gives a pointer, and declares it if need be. `argument` may be null.
Value build_pointer_primitive(Builder b, const char *name, AddressSpace space, Value argument);
Value build_launch_pointer(Builder b);

// Loads a pointer from a record that does not change while a kernel runs.
Value build_pointer_field(Builder b, Value record, size_t offset, AddressSpace space);
