// The memory that applications name by address: SVM, unified shared memory, and buffers with a device address.
// Kernels can use any address of the process, so these are listed only to be checked, queried and freed.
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

// Lies in the allocation's owner, so that listing needs no memory and cannot fail.
typedef struct AllocationEntry {
    RangeNode node; // first, so that it leads here
    Allocation allocation;
} AllocationEntry;

// The range overlaps no other that is listed.
void allocation_register(AllocationEntry *entry);
// Takes out the listing of that kind which starts at the address. NULL if there is none.
AllocationEntry *allocation_unregister(AllocationKind kind, const void *start);

// All zeros if there is none.
Allocation allocation_containing(uintptr_t address);
// The number of bytes from `pointer` to the end of its allocation, or zero if it lies in none.
size_t allocation_bytes_from(const void *pointer);
