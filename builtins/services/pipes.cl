// The pipe functions, under the names that Clang calls: read_pipe with two arguments is __read_pipe_2, for example. A
// pipe is a ring buffer of packets. The driver reserves and commits places in it, as contracts/pipe_abi.h describes,
// and the packets are copied here, where their size is a constant. libclc has none of these functions.
#include "builtins/overloads.h"
#include "builtins/primitives.h"
#include "contracts/pipe_abi.h"

// The compiler has turned the types pipe and reserve_id_t into these pointers before it links the library.
typedef global WeftPipe *Pipe;
typedef private void *ReserveId;

// Clang ends each call with the size and alignment of the kernel's packet type.
#define PACKET_TYPE UNUSED uint size, UNUSED uint alignment

static bool is_valid(WeftReservation reservation) { return WEFT_IS_HANDLE(reservation); }

OVERLOAD bool is_valid_reserve_id(reserve_id_t id) { return is_valid(*(private WeftReservation *)&id); }

static WeftReservation reserve(Pipe p, WeftPipeEnd end, uint count) {
    return __weft_launch()->pipes->reserve(p, end, count);
}

static void commit(Pipe p, WeftPipeEnd end, WeftReservation reservation) {
    if (is_valid(reservation)) __weft_launch()->pipes->commit(p, end, WEFT_PACKET_COUNT(reservation));
}

// Gives the address of a reserved packet. Check mode does not watch memory that comes from a function whose name begins
// with __weft_, so this must stay a call. Otherwise every reuse of a place in the ring would look like a race.
__attribute__((noinline)) global uchar *__weft_packet(size_t address, WeftReservation reservation, uint index) {
    Pipe p = (Pipe)address;
    ulong place = WEFT_FIRST_PACKET(reservation) + index;
    return p->packets + (place < p->capacity ? place : place - p->capacity) * p->packet_size;
}

static bool can_access(Pipe p, WeftReservation reservation, uint index, uint size) {
    return is_valid(reservation) && index < WEFT_PACKET_COUNT(reservation) && size <= p->packet_size;
}

int __read_pipe_4(Pipe p, ReserveId id, uint index, void *to, PACKET_TYPE) {
    if (!can_access(p, (size_t)id, index, size)) return -1;
    __builtin_memcpy(to, __weft_packet((size_t)p, (size_t)id, index), size);
    return 0;
}

int __write_pipe_4(Pipe p, ReserveId id, uint index, const void *from, PACKET_TYPE) {
    if (!can_access(p, (size_t)id, index, size)) return -1;
    __builtin_memcpy(__weft_packet((size_t)p, (size_t)id, index), from, size);
    return 0;
}

#define FUNCTIONS(verb, end, access)                                                                                   \
    int __##verb##_pipe_2(Pipe p, void *packet, PACKET_TYPE) {                                                         \
        if (size > p->packet_size) return -1;                                                                          \
        WeftReservation reservation = reserve(p, end, 1);                                                              \
        int result = __##verb##_pipe_4(p, (ReserveId)reservation, 0, packet, size, alignment);                         \
        commit(p, end, reservation);                                                                                   \
        return result;                                                                                                 \
    }                                                                                                                  \
    ReserveId __reserve_##verb##_pipe(Pipe p, uint count, PACKET_TYPE) { return (ReserveId)reserve(p, end, count); }   \
    void __commit_##verb##_pipe(Pipe p, ReserveId id, PACKET_TYPE) { commit(p, end, (size_t)id); }                     \
                                                                                                                       \
    ReserveId __work_group_reserve_##verb##_pipe(Pipe p, uint count, PACKET_TYPE) {                                    \
        return (ReserveId)work_group_broadcast(get_local_linear_id() ? 0 : reserve(p, end, count), 0);                 \
    }                                                                                                                  \
    void __work_group_commit_##verb##_pipe(Pipe p, ReserveId id, PACKET_TYPE) {                                        \
        __weft_barrier(0);                                                                                             \
        if (!get_local_linear_id()) commit(p, end, (size_t)id);                                                        \
    }                                                                                                                  \
                                                                                                                       \
    ReserveId __sub_group_reserve_##verb##_pipe(Pipe p, uint count, PACKET_TYPE) {                                     \
        return (ReserveId)sub_group_broadcast(__weft_lane() ? 0 : reserve(p, end, count), 0);                          \
    }                                                                                                                  \
    void __sub_group_commit_##verb##_pipe(Pipe p, ReserveId id, PACKET_TYPE) {                                         \
        __weft_sub_group_barrier();                                                                                    \
        if (!__weft_lane()) commit(p, end, (size_t)id);                                                                \
    }                                                                                                                  \
                                                                                                                       \
    uint __get_pipe_num_packets_##access(Pipe p, PACKET_TYPE) { return __weft_launch()->pipes->count_packets(p); }     \
    uint __get_pipe_max_packets_##access(Pipe p, PACKET_TYPE) { return p->capacity; }
FUNCTIONS(read, WEFT_PIPE_READ, ro)
FUNCTIONS(write, WEFT_PIPE_WRITE, wo)
