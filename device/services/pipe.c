// Implements an OpenCL pipe as a lock-free ring of packets. Each end, reading and writing, counts the packets that have
// been reserved, committed and published. Reservations may be committed in any order, and nobody waits for an earlier
// one. Instead, a commit that leaves no reservation open publishes all committed packets to the other end.
#include "device/services/pipe.h"

#include "device/arch/cpu.h"

#include <stdatomic.h>

// One end of a pipe. The counts run from the pipe's creation and do not wrap with the ring.
typedef struct End {
    _Alignas(CPU_CACHE_LINE) _Atomic uint64_t reserved;
    _Atomic uint64_t committed;
    _Atomic uint64_t published; // all packets before this one are committed
} End;

typedef struct Pipe {
    WeftPipe ring;
    End ends[2]; // by WeftPipeEnd
    unsigned char packets[];
} Pipe;

uint64_t pipe_size(uint32_t packet_size, uint32_t capacity) { return sizeof(Pipe) + (uint64_t)packet_size * capacity; }

void pipe_initialise(void *bytes, uint32_t packet_size, uint32_t capacity) {
    Pipe *pipe = bytes;
    *pipe = (Pipe){.ring = {pipe->packets, packet_size, capacity}};
}

// How far an end's reservations may reach.
static uint64_t limit_of(Pipe *pipe, WeftPipeEnd end) {
    if (end == WEFT_PIPE_READ) return atomic_load(&pipe->ends[WEFT_PIPE_WRITE].published);
    return atomic_load(&pipe->ends[WEFT_PIPE_READ].published) + pipe->ring.capacity;
}

static WeftReservation reserve(WeftPipe *ring, uint32_t end, uint32_t count) {
    Pipe *pipe = (Pipe *)ring;
    uint64_t first = atomic_load(&pipe->ends[end].reserved);
    do {
        if (first + count > limit_of(pipe, end)) return WEFT_NO_HANDLE;
    } while (!atomic_compare_exchange_weak(&pipe->ends[end].reserved, &first, first + count));
    return WEFT_RESERVATION(first % ring->capacity, count);
}

static void commit(WeftPipe *ring, uint32_t end, uint32_t count) {
    End *state = &((Pipe *)ring)->ends[end];
    uint64_t committed = atomic_fetch_add(&state->committed, count) + count;
    if (committed != atomic_load(&state->reserved)) return;
    uint64_t published = atomic_load(&state->published);
    while (published < committed && !atomic_compare_exchange_weak(&state->published, &published, committed)) {
    }
}

static uint32_t count_packets(WeftPipe *ring) {
    Pipe *pipe = (Pipe *)ring;
    uint64_t read = atomic_load(&pipe->ends[WEFT_PIPE_READ].reserved);
    uint64_t count = limit_of(pipe, WEFT_PIPE_READ) - read;
    return count < ring->capacity ? (uint32_t)count : ring->capacity; // both ends may have moved on between the loads
}

const WeftPipeServices pipe_services = {reserve, commit, count_packets};
