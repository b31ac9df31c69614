// What the driver and a kernel compiled for the plain executor agree on, beyond kernel_abi.h.
#pragma once

#include "contracts/check_abi.h"
#include "contracts/yield_abi.h"

// What WEFT_CODE_SYMBOL is when its flags have WEFT_CODE_PLAIN. `common.run` is null.
typedef struct WeftPlainCode {
    WeftCode common; // its width is that of a sub-group, or of a warp if that is wider and runs in lock step
    void (*run_item)(void);
    // A power of two. A stack is aligned to its size and its last word points to the WeftItem that runs on it, so
    // that code and debuggers alike find the work-item from the stack pointer.
    uint64_t stack_size;
    const WeftCheckTables *checks; // null unless the code is for check mode
} WeftPlainCode;

enum {
    WEFT_STACK_GUARD = 16 << 10,   // the lowest bytes of a stack, which cannot be touched
    WEFT_STACK_RESERVE = 96 << 10, // the guard, and room for the driver's services and the host's signal handlers
};

typedef struct WeftGroup WeftGroup;

typedef struct WeftItem {
    uint64_t global_id[3], local_id[3];
    uint64_t lane, sub_group_id;
    WeftGroup *group;
    WeftPlace place;     // numbered as if all calls were inlined
    uint64_t state;      // WeftItemState
    void *stack_pointer; // while it waits, as cpu_switch_stack left it
    uint64_t must_stop;  // in the debugger, for a fault that check mode has just reported
    WeftBlame blame;     // for its latest traced read
} WeftItem;

// The points at which a work-item lets others run.
typedef struct WeftPlainServices {
    void (*barrier)(WeftItem *item, uint32_t fences);
    // Any lane primitive: the value's bits, then the primitive's other arguments.
    uint64_t (*exchange)(WeftItem *item, WeftLaneCallKind kind, WeftLaneType type, uint64_t value, uint32_t first,
                         uint32_t second);
    // Around an access that a warp makes in lock step.
    void (*lock_step)(WeftItem *item);
    // At the top of a loop that may be waiting for another work-item's write.
    void (*poll)(WeftItem *item);
    // Returns once all earlier work-items are at a barrier or finished.
    void (*await_turn)(WeftItem *item);
    // Never returns if the launch must stop.
    void (*stop_if_told)(WeftItem *item);
    WeftCheckServices check;
} WeftPlainServices;

struct WeftGroup {
    uint64_t id[3], size[3];
    uint64_t item_count;
    WeftItem *items; // by linear id
    WeftLaunch launch;
    WeftWorker worker;
    WeftPlainServices services;
    struct Checker *checker; // or null
};
