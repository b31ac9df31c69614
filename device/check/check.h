// Check mode, as launching and the plain executor see it. A checked launch runs on one thread, a group at a time.
#pragma once

#include "contracts/plain_abi.h"
#include "support/address_range.h"

#include <stdbool.h>
#include <stddef.h>

// Memory that a kernel may reach by its address alone.
typedef struct CheckedAllocation {
    AddressRange range;
    bool is_buffer, is_read_only;
} CheckedAllocation;

typedef enum CheckedKind { CHECKED_VALUE, CHECKED_BUFFER, CHECKED_POINTER, CHECKED_LOCAL, CHECKED_IMAGE } CheckedKind;

typedef struct CheckedArgument {
    CheckedKind kind;
    AddressRange range; // of a shared virtual pointer or a WeftImage only the start; a local one starts at its offset
    bool is_read_only;
} CheckedArgument;

// What only the runtime knows about a launch.
typedef struct CheckedLaunch {
    const char *kernel;
    const CheckedArgument *arguments;
    CheckedAllocation (*find_allocation)(uintptr_t address); // with an empty range if none is around it
    // For a kernel that was enqueued on the device: the arguments of its first ancestor, which its block may capture.
    const CheckedArgument *inherited;
    size_t inherited_count;
} CheckedLaunch;

typedef struct Checker Checker;

// NULL without memory.
Checker *check_begin(const CheckedLaunch *launch, const WeftPlainCode *code, const WeftLaunch *grid);
void check_end(Checker *checker);

// Once the group's work-items have their ids.
void check_enter_group(Checker *checker, WeftGroup *group, uint64_t number);
void check_reach_barrier(Checker *checker, const WeftItem *item, uint32_t fences);
// When each work-item is at a barrier or finished.
void check_open_barrier(Checker *checker);
// `met` has a bit for each of a sub-group's `count` lanes that go through a lane primitive together.
void check_meet_lanes(Checker *checker, WeftItem *lanes, unsigned count, uint64_t met);
