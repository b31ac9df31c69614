// Builds the calls and loads through which a kernel reaches the driver's data, such as the WeftLaunch record.
#pragma once

#include "compiler/ir/build.h"

#include <stddef.h>

// Calls a function without side effects that gives a pointer, and declares it if need be. `argument` may be null.
Value build_pointer_primitive(Builder b, const char *name, AddressSpace space, Value argument);
Value build_launch_pointer(Builder b);

// Loads a pointer from a record that does not change while a kernel runs.
Value build_pointer_field(Builder b, Value record, size_t offset, AddressSpace space);
