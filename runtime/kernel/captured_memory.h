// Works out which memory a captured launch can reach through its arguments, and writes that memory's records.
#pragma once

#include "runtime/capture/writer.h"
#include "runtime/kernel/kernel.h"
#include "support/address_range.h"

// One image, or one range of bytes that covers arguments which overlap.
typedef struct CapturedMemory {
    AddressRange range;
    cl_mem image;        // or NULL
    bool is_host_memory; // it has CL_MEM_USE_HOST_PTR
    Hash input;          // of its content before the launch
} CapturedMemory;

// In the order of their addresses.
typedef struct CapturedMemories {
    CapturedMemory *items;
    size_t count;
} CapturedMemories;

// NULL, or why the memory cannot be captured. Either way the caller deallocates the items.
const char *find_memories(CapturedMemories *memories, const Argument *arguments, size_t argument_count);
// The index of the one that an argument with a memory object or a pointer lies in.
size_t memory_of_argument(const CapturedMemories *memories, const Argument *argument);

// Whether an aligned word of the bytes is an address that a host program can know: one in SVM, in unified memory, in a
// buffer with a device address, or in host memory behind one of the launch's buffers. Integers can look like that.
bool seems_to_hold_pointer(const CapturedMemories *memories, const void *bytes, size_t size);

void write_inputs(CaptureWriter *writer, CapturedMemories *memories);
// Writes only those that have changed.
void write_outputs(CaptureWriter *writer, const CapturedMemories *memories);
