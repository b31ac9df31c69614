// What the driver and the pipe built-ins agree on. This header is read as C and as OpenCL C.
#pragma once

#include "contracts/kernel_abi.h"

#ifdef __OPENCL_C_VERSION__
#pragma OPENCL EXTENSION __cl_clang_function_pointers : enable
#endif

typedef enum WeftPipeEnd { WEFT_PIPE_READ, WEFT_PIPE_WRITE } WeftPipeEnd;

// A pipe argument points to this: a ring of packets. None of these fields ever changes.
typedef struct WeftPipe {
    WEFT_GLOBAL unsigned char *packets;
    uint32_t packet_size, capacity;
} WeftPipe;

// A reserve_id_t: one more than the first packet's place in the ring, above the number of packets.
typedef uint64_t WeftReservation;
#define WEFT_RESERVATION(first, count) (((uint64_t)(first) + 1) << 32 | (count))
#define WEFT_FIRST_PACKET(reservation) (((reservation) >> 32) - 1)
#define WEFT_PACKET_COUNT(reservation) ((uint32_t)(reservation))

// None of these waits, so lanes in lock step cannot hold one another up. `end` is a WeftPipeEnd.
struct WeftPipeServices {
    WeftReservation (*reserve)(WEFT_GLOBAL WeftPipe *pipe_object, uint32_t end, uint32_t count); // or WEFT_NO_HANDLE
    void (*commit)(WEFT_GLOBAL WeftPipe *pipe_object, uint32_t end, uint32_t count);
    uint32_t (*count_packets)(WEFT_GLOBAL WeftPipe *pipe_object);
};
