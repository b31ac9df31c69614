// The interface of check mode, which finds faults such as races and overruns in a running kernel. The compiler
// (compiler/check/) adds tables that describe the kernel's operations, and a call before each operation. The driver
// (device/check/) answers those calls. It extends plain_abi.h.
//
// Nothing here is stored in a program binary, so it may change between releases.
#pragma once

#include <stdint.h>

// A position in the kernel's source. Each kind of fault is reported only once for a location.
typedef struct WeftSourceLocation {
    const char *file, *text; // empty if the program has no debug information
    const char *function;
    uint32_t line;
    _Atomic uint32_t reported; // a bit for each kind of fault that has been reported here
} WeftSourceLocation;

typedef enum WeftSiteFlag {
    WEFT_SITE_READS = 1 << 0,
    WEFT_SITE_WRITES = 1 << 1,
    WEFT_SITE_ATOMIC = 1 << 2,
    WEFT_SITE_VOLATILE = 1 << 3,
    WEFT_SITE_RELEASES = 1 << 4,
    WEFT_SITE_COPIES = 1 << 5,            // a block copy or fill, which is skipped by giving it no length
    WEFT_SITE_FILLS = 1 << 6,             // the block is filled with one repeated byte
    WEFT_SITE_STRUCTURE = 1 << 7,         // of a whole structure, whose padding may be uninitialised
    WEFT_SITE_SUB_GROUP_BARRIER = 1 << 8, // every work-item of the sub-group must reach it
    WEFT_SITE_TRACED = 1 << 9,            // a read whose taint the driver leaves in WeftItem.taint
} WeftSiteFlag;

// A site is one checked operation in the kernel's code. Calls to the driver name it by its index in the table.
typedef struct WeftSite {
    uint32_t location;
    uint32_t flags; // WeftSiteFlag
    uint32_t alignment;
    // If `component_size` is not zero, the source names only some components of a vector: a bit for each.
    uint32_t component_size, components;
} WeftSite;

// An object is a variable or a kernel argument: something whose bounds an access must stay within.
typedef enum WeftObjectKind {
    WEFT_OBJECT_PRIVATE,       // a variable whose address is in the provenance
    WEFT_OBJECT_LOCAL,         // a variable at an offset in local memory
    WEFT_OBJECT_PROGRAM_SCOPE, // a variable at an offset in WeftLaunch.variables
    WEFT_OBJECT_CONSTANT,      // a variable at an address
    WEFT_OBJECT_ARGUMENT,
    WEFT_OBJECT_INPUT, // an argument through which the kernel only reads
} WeftObjectKind;

typedef struct WeftObject {
    const char *name;
    uint64_t position, size; // of a variable; the kind says whether the position is an address or an offset
    uint64_t kind;           // WeftObjectKind
} WeftObject;

// The instrumented code keeps a provenance beside each pointer, which says what object the pointer was derived from.
// The high bits are the object's index in the table, and the low bits an address. Index 0 stands for an unknown object,
// and the address is then the pointer's value when it was first seen. The kernel's arguments have the next indices.
typedef uint64_t WeftProvenance;
enum { WEFT_PROVENANCE_ADDRESS_BITS = 48, WEFT_FIRST_ARGUMENT = 1, WEFT_MAX_OBJECTS = 1 << 16 };

// A value is tainted if it depends on a read of uninitialised local memory. Its taint then identifies that read, in an
// encoding that only the driver knows. Other values have a taint of zero.
typedef uint64_t WeftTaint;

typedef struct WeftCheckTables {
    WeftSourceLocation *locations;
    const WeftSite *sites;
    const WeftObject *objects;
    uint64_t object_count;
    uint64_t largest_access; // in bytes, not counting block copies and fills
} WeftCheckTables;

struct WeftItem;

// The driver's functions that instrumented code calls. `site` is an index into WeftCheckTables.sites.
typedef struct WeftCheckServices {
    // Checks an access and gives the address to use for it. That is `address` unless the access is faulty. A faulty one
    // is redirected to spare zeros, or to null if it is a block. For a plain write, `value` points to the new bytes.
    void *(*access)(struct WeftItem *item, uint32_t site, WeftProvenance provenance, void *address, uint64_t size,
                    const void *value);
    // These carry a provenance along with a pointer that passes through memory or a call. `slot` is the address at
    // which the pointer is stored, or a small number that stands for a parameter or a result.
    void (*store_provenance)(struct WeftItem *item, uint64_t slot, uint64_t pointer, WeftProvenance provenance);
    WeftProvenance (*load_provenance)(struct WeftItem *item, uint64_t slot, uint64_t pointer);
    // A possibly tainted value has been stored at `address`. If that is zero, the kernel is about to act on the value.
    void (*use)(struct WeftItem *item, uint32_t site, WeftTaint taint, uint64_t address, uint64_t size);
    void (*divide)(struct WeftItem *item, uint32_t site, uint32_t is_by_zero);
    void (*write_image)(struct WeftItem *item, uint32_t site, const void *image, uint32_t x, uint32_t y, uint32_t z,
                        uint32_t level);
    void (*fence)(struct WeftItem *item, uint32_t reaches_other_groups);
    // Called before a built-in that waits for other work-items. `fences` are the memories that it orders within a
    // sub-group.
    void (*before_wait)(struct WeftItem *item, uint32_t site, uint32_t fences);
    // Called with a key before each call of a function that has a barrier, and with minus that key after it. The sum
    // identifies the call stack, so that one barrier reached through two different calls counts as two.
    void (*add_to_call_path)(struct WeftItem *item, uint64_t key);
} WeftCheckServices;

// The multiplier of Fibonacci hashing, which spreads a key into the high bits.
#define GOLDEN_RATIO 0x9e3779b97f4a7c15u

// OpenCL C's CLK_LOCAL_MEM_FENCE and CLK_GLOBAL_MEM_FENCE.
enum { WEFT_FENCE_LOCAL = 1, WEFT_FENCE_GLOBAL = 2 };
