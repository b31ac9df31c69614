// Every read, write, copy and fill of a buffer, an image or shared memory is one of two commands on blocks.
#pragma once

#include "device/memory/copy.h"
#include "runtime/schedule/enqueue.h"

// Bytes, and the object that they belong to. That is NULL for the application's memory.
typedef struct MemorySpan {
    cl_mem memory;
    Block block;
} MemorySpan;

cl_int enqueue_copy(const Enqueue *request, MemorySpan to, MemorySpan from);
cl_int enqueue_fill(const Enqueue *request, MemorySpan to, const Pattern *pattern);
// There is nowhere to move anything to, so this only holds the objects and keeps the order.
cl_int enqueue_migration(const Enqueue *request, cl_uint count, const cl_mem *objects);

cl_int enqueue_map(const Enqueue *request, cl_mem memory, const void *pointer);
cl_int enqueue_unmap(const Enqueue *request, cl_mem memory, const void *pointer);
