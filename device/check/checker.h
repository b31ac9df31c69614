// The state of one checked launch, which the files of this folder share.
#pragma once

#include "contracts/plain_abi.h"
#include "device/check/checked_launch.h"
#include "device/check/shadow.h"

// The memories that work-items share. Bit 1 << space is the space's fence flag.
typedef enum Space { SPACE_LOCAL, SPACE_GLOBAL, SHARED_SPACE_COUNT, SPACE_PRIVATE = SHARED_SPACE_COUNT } Space;

typedef struct Object {
    AddressRange range;
    const char *role, *name; // as in "local variable 'tile'"; the name may be null
    Space space;
    bool is_known;     // so that the range holds
    bool is_read_only; // to the kernel
    bool is_watched;   // for races
} Object;

// One access on its way through the checks.
typedef struct Access {
    WeftItem *item;
    uint32_t site, flags;
    const Object *object;
    uintptr_t address;
    uint64_t size;
    const unsigned char *value;
} Access;

// Times are those of Checker.now. Each of them covers all that happened up to and at it.
typedef struct ItemState {
    uint32_t met[SHARED_SPACE_COUNT];   // its sub-group's latest barrier
    uint32_t fenced, fenced_widely;     // its latest fence, and the latest that reaches other groups
    uint32_t released;                  // the latest fence that an atomic write has followed
    uint32_t shown;                     // the latest fence on global memory that a barrier of any kind has followed
    uint32_t acquired;                  // the latest atomic write that it has seen
    uint32_t site, fences, lane_fences; // of the built-in in which it waits
    uint64_t path;                      // stands for the calls that led there
    bool is_announced;                  // by note_wait, since its latest meeting
} ItemState;

typedef struct GroupState {
    uint32_t first_item;                 // Stamp.item of its first work-item
    uint32_t start;                      // earlier times belong to other groups
    uint32_t opened[SHARED_SPACE_COUNT]; // its latest barrier
    uint32_t released, acquired;         // by any of its work-items
    bool has_blames;                     // so that Checker.blames is its own
} GroupState;

typedef struct StoredOrigin {
    uint64_t slot, pointer;
    WeftOrigin origin;
} StoredOrigin;

enum { STORED_ORIGIN_BITS = 12 };

typedef enum Fault {
    FAULT_NONE,
    FAULT_BOUNDS,
    FAULT_NULL,
    FAULT_ALIGNMENT,
    FAULT_READ_ONLY,
    FAULT_UNINITIALISED,
    FAULT_RACE,
    FAULT_IMAGE,
    FAULT_BARRIER,
    FAULT_DIVISION,
} Fault;

// A fault that this launch was the first to meet.
typedef struct Finding {
    const WeftSourceLocation *location;
    Fault fault;
    uint64_t repeats;
} Finding;

typedef struct Checker {
    const CheckedLaunch *launch;
    const WeftPlainCode *code;
    const WeftCheckTables *tables;
    const WeftSite *sites; // the tables' own, one load nearer
    const WeftLaunch *grid;
    WeftGroup *group;

    Object *objects;      // as in the tables
    Object allocation;    // the latest that was looked up
    uintptr_t host_page;  // the latest that was found to be mapped
    unsigned char *spare; // where skipped accesses go
    StoredOrigin origins[1 << STORED_ORIGIN_BITS];

    Shadow shadow;
    uint32_t now; // moves on whenever work-items synchronise
    uint32_t group_capacity;
    GroupState group_state;
    ItemState *item_states;
    uint32_t *published; // for each group, its latest release that reaches other groups
    bool is_exhausted;   // times or work-items have outgrown a Stamp
    WeftTaint *blames;   // for each byte of local memory

    Finding *findings;
    size_t finding_count;
} Checker;

static inline uint32_t index_in_group(const WeftItem *item) { return (uint32_t)(item - item->group->items); }

static inline ItemState *state_of(const Checker *checker, const WeftItem *item) {
    return &checker->item_states[index_in_group(item)];
}

// The work-item's number in the launch.
static inline uint32_t number_of(const Checker *checker, const WeftItem *item) {
    return checker->group_state.first_item + index_in_group(item);
}

// Gives the time that has just ended.
static inline uint32_t tick(Checker *checker) {
    checker->is_exhausted |= checker->now == UINT32_MAX;
    return checker->now++;
}
