// What the driver and a kernel compiled for check mode agree on, beyond plain_abi.h.
#pragma once

#include <stdint.h>

// One spot in the source. Its faults are folded together.
typedef struct WeftSpot {
    const char *file, *text; // empty if the program has no debug information
    const char *function;
    uint32_t line;
    _Atomic uint32_t reported; // a bit for each kind of fault
} WeftSpot;

typedef enum WeftSiteFlag {
    WEFT_SITE_READS = 1 << 0,
    WEFT_SITE_WRITES = 1 << 1,
    WEFT_SITE_ATOMIC = 1 << 2,
    WEFT_SITE_VOLATILE = 1 << 3,
    WEFT_SITE_RELEASES = 1 << 4,
    WEFT_SITE_COPIES = 1 << 5,      // a block, which is skipped by giving it no length
    WEFT_SITE_FILLS = 1 << 6,       // with one byte
    WEFT_SITE_STRUCTURE = 1 << 7,   // whose padding and unused members need no value
    WEFT_SITE_NEEDS_LANES = 1 << 8, // a sub-group barrier
    WEFT_SITE_TRACED = 1 << 9,      // a read that gets its blame in WeftItem.blame
} WeftSiteFlag;

// One checked operation.
typedef struct WeftSite {
    uint32_t spot;
    uint32_t flags; // WeftSiteFlag
    uint32_t alignment;
    // If the size is not zero, the source names only these components of a vector, a bit for each.
    uint32_t component_size, components;
} WeftSite;

typedef enum WeftObjectKind {
    WEFT_OBJECT_PRIVATE,  // a variable whose address is in the origin
    WEFT_OBJECT_LOCAL,    // a variable at an offset in local memory
    WEFT_OBJECT_SHARED,   // a variable at an offset in WeftLaunch.variables
    WEFT_OBJECT_CONSTANT, // a variable at an address
    WEFT_OBJECT_ARGUMENT,
    WEFT_OBJECT_INPUT, // an argument through which the kernel only reads
} WeftObjectKind;

typedef struct WeftObject {
    const char *name;
    uint64_t position, size; // of a variable
    uint64_t kind;           // WeftObjectKind
} WeftObject;

// Each pointer travels with its origin: the number of the object that it was derived from, above an address. Object 0
// stands for an unknown one, and then the address is the pointer as it was first seen. The kernel's arguments follow.
typedef uint64_t WeftOrigin;
enum { WEFT_ORIGIN_ADDRESS_BITS = 48, WEFT_FIRST_ARGUMENT = 1, WEFT_MOST_OBJECTS = 1 << 16 };

// Zero for a sound value. Otherwise the value depends on a read of unwritten local memory, which this stands for.
typedef uint64_t WeftBlame;

typedef struct WeftCheckTables {
    WeftSpot *spots;
    const WeftSite *sites;
    const WeftObject *objects;
    uint64_t object_count;
    uint64_t largest_access; // but for blocks
} WeftCheckTables;

struct WeftItem;

typedef struct WeftCheckServices {
    // Gives the address to use: `address`, or if the access is to be skipped, spare zeros, or null for a block.
    // `value` points to what a write that is not atomic will store.
    void *(*access)(struct WeftItem *item, uint32_t site, WeftOrigin origin, void *address, uint64_t size,
                    const void *value);
    // An origin is left where its pointer is stored, or under a small number that stands for a parameter or result.
    void (*leave_origin)(struct WeftItem *item, uint64_t slot, uint64_t pointer, WeftOrigin origin);
    WeftOrigin (*find_origin)(struct WeftItem *item, uint64_t slot, uint64_t pointer);
    // A value has been stored at `address`, or if that is zero, is about to be used in a way that matters.
    void (*use)(struct WeftItem *item, uint32_t site, WeftBlame blame, uint64_t address, uint64_t size);
    void (*divide)(struct WeftItem *item, uint32_t site, uint32_t is_by_zero);
    void (*write_image)(struct WeftItem *item, uint32_t site, const void *image, uint32_t x, uint32_t y, uint32_t z,
                        uint32_t level);
    void (*fence)(struct WeftItem *item, uint32_t reaches_other_groups);
    // Before a built-in that waits for other work-items. `fences` are those of a meeting of lanes.
    void (*approach)(struct WeftItem *item, uint32_t site, uint32_t fences);
    // Around a call of a function with a barrier, by a number that stands for the call and then by its negative.
    void (*move)(struct WeftItem *item, uint64_t distance);
} WeftCheckServices;

// Multiplying by this spreads a key into the high bits.
#define GOLDEN_RATIO 0x9e3779b97f4a7c15u

// OpenCL C's CLK_LOCAL_MEM_FENCE and CLK_GLOBAL_MEM_FENCE.
enum { WEFT_FENCE_LOCAL = 1, WEFT_FENCE_GLOBAL = 2 };
