// The interface of pipes: how the built-ins in builtins/services/pipes.cl ask the driver (device/services/pipe.c) to
// reserve and commit packets. This header is read as C and as OpenCL C. Nothing here is stored in a program binary, so
// it may change between releases.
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

// A reserve_id_t. The high half is the first packet's index in the ring plus one, and the low half the number of
// packets.
typedef uint64_t WeftReservation;
#define WEFT_RESERVATION(first, count) (((uint64_t)(first) + 1) << 32 | (count))
#define WEFT_FIRST_PACKET(reservation) (((reservation) >> 32) - 1)
#define WEFT_PACKET_COUNT(reservation) ((uint32_t)(reservation))

// The driver's functions that the built-ins call. None of them waits, so lanes in lock step cannot block one another.
// `end` is a WeftPipeEnd.
struct WeftPipeServices {
    WeftReservation (*reserve)(WEFT_GLOBAL WeftPipe *pipe_object, uint32_t end, uint32_t count); // or WEFT_NO_HANDLE
    void (*commit)(WEFT_GLOBAL WeftPipe *pipe_object, uint32_t end, uint32_t count);
    uint32_t (*count_packets)(WEFT_GLOBAL WeftPipe *pipe_object);
};
