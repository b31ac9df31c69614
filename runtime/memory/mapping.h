// Mapping hands out an object's own bytes, so any regions may be mapped at once, for reading or writing. The records
// here serve only to count mappings, and to refuse the unmapping of a pointer that is not mapped.
#pragma once

#include "runtime/schedule/command.h"

cl_int enqueue_map(const Enqueue *request, cl_mem memory, const void *pointer);
cl_int enqueue_unmap(const Enqueue *request, cl_mem memory, const void *pointer);

cl_uint count_mappings(cl_mem memory);
// For an object that is destroyed while mapped.
void forget_mappings(cl_mem memory);
