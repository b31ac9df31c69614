// A registry of the memory that the host program refers to by address: shared virtual memory (SVM), Intel's unified
// shared memory, and buffers with a device address. Kernels can use any address of the process, so the registry serves
// only to check, query and free such memory.
#pragma once

#include "runtime/object/opencl.h"
#include "support/address_range.h"
#include "support/range_tree.h"

typedef enum AllocationKind { ALLOCATION_NONE, ALLOCATION_SVM, ALLOCATION_UNIFIED, ALLOCATION_BUFFER } AllocationKind;

typedef struct Allocation {
    AllocationKind kind;
    AddressRange range;
    cl_context context;
    cl_mem_flags flags; // cl_mem_alloc_flags_intel for unified memory
    // For unified memory alone.
    cl_unified_shared_memory_type_intel type;
    cl_device_id device;
} Allocation;

// It is embedded in the allocation's owner, so that registering needs no memory and cannot fail.
typedef struct AllocationEntry {
    RangeNode node; // comes first, so that a pointer to it points to the whole
    Allocation allocation;
} AllocationEntry;

// The range must overlap no other that is registered.
void allocation_register(AllocationEntry *entry);
// Removes and returns the entry of that kind which starts at the address. NULL if there is none.
AllocationEntry *allocation_unregister(AllocationKind kind, const void *start);

// All zeros if there is none.
Allocation allocation_containing(uintptr_t address);
// The number of bytes from `pointer` to the end of its allocation, or zero if it lies in none.
size_t allocation_bytes_from(const void *pointer);
