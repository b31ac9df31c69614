// The limits and the layout of memory that the differential test and its random kernels agree on. This file is both C
// and OpenCL C.
#pragma once

#ifndef __OPENCL_C_VERSION__
#include <sys/types.h> // for uint and ulong
#endif

// The rules' bounds rest on these.
enum {
    MOST_ITEMS = 512,
    MOST_WAITING_ITEMS = 192, // of a kernel with locks, waits or lock step, and with its groups counted as whole
    MOST_GROUP_ITEMS = 128,
    INPUT_SIZE = 1 << 18,
    CELL_COUNT = 4,
    SUM_COUNT = 128,
    N_LIMIT = 32,
    GUARD_COUNT = 16,
    MOST_CALLS = 255,
};

// A lock and the sum that it protects. One atomic addition puts each amount into `expected` too.
typedef struct Guard {
    uint lock, next_ticket, tally, expected;
} Guard;

typedef struct Mailbox {
    uint flag, value;
} Mailbox;

// Zeroed before each launch.
typedef struct Shared {
    uint failed_check;  // the number of an EXPECT that did not hold
    volatile uint stop; // never set
    uint next_rank;
    uint real_sums[4];
    Guard guards[GUARD_COUNT];
    Mailbox fresh_boxes[MOST_WAITING_ITEMS], reused_boxes[MOST_WAITING_ITEMS], chain_boxes[MOST_WAITING_ITEMS];
    ulong cells[MOST_ITEMS];
} Shared;

// The right result of a sub-group function is stated as an operation on the operands of some of the work-items that
// call it together. The names are spelt as in those of the built-in functions.
typedef enum Span { SPAN_reduce, SPAN_scan_inclusive, SPAN_scan_exclusive, SPAN_clustered } Span;
typedef enum Operation { OP_add, OP_mul, OP_min, OP_max, OP_and, OP_or, OP_xor, OP_first } Operation;
enum { CLUSTER_SIZE = 4 };

// One work-item's call of a sub-group function.
typedef struct Call {
    ulong key;    // from the top: the place (see sub_groups.c), four bits of Span, and four of Operation
    ulong values; // the operand above the result
} Call;

typedef struct ItemTrace {
    uint sub_group, lane; // the first is unique in the launch
    uint count;           // over MOST_CALLS if some were lost
    Call calls[MOST_CALLS];
} ItemTrace;
