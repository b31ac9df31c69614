// A range of addresses, with tests for overlap and containment.
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct AddressRange {
    uintptr_t start;
    uint64_t size;
} AddressRange;

static inline bool ranges_overlap(AddressRange a, AddressRange b) {
    return a.start < b.start + b.size && b.start < a.start + a.size;
}

static inline bool range_holds(AddressRange range, uintptr_t address, uint64_t size) {
    return size <= range.size && address - range.start <= range.size - size;
}
