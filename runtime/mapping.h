// Mapping hands out an object's own bytes. The records here serve only to refuse what OpenCL forbids.
#pragma once

#include "device/block.h"
#include "runtime/command.h"

// The mapped pointer is `region.start`.
cl_int enqueue_map(const Enqueue *request, cl_mem memory, Block region, bool writes);
cl_int enqueue_unmap(const Enqueue *request, cl_mem memory, const void *pointer);

cl_uint count_mappings(cl_mem memory);
// For an object that is destroyed while mapped.
void forget_mappings(cl_mem memory);
