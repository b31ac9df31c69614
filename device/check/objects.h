// Tells check mode which variable, buffer or allocation an access belongs to.
#pragma once

#include "device/check/checker.h"

// Fills in Checker.objects. It needs the first group, since local variables lie in that group's memory.
void locate_objects(Checker *checker);

// Finds the object for a pointer whose provenance is unknown. `first_seen` is the pointer's earliest known value, or
// zero. Gives NULL if the address is in no object and not mapped.
const Object *find_object(Checker *checker, uintptr_t address, uintptr_t first_seen);
