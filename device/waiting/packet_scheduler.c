// Gives each work-item of the fast path the progress that a thread of its own would have, at no cost until one waits.
//
// A group function runs its packets one after another. When some lanes have polled for a while it calls `yield`, which
// forks it. A copy of its stack frame, with those lanes, is put aside as a *fragment*, and the function goes on with
// the packet's other lanes and then with the later packets. To resume a fragment, its frame is copied back to where
// it was. A resumed fragment ends with its packet, and a region ends when no fragment is left.
//
// The fragments of a packet never merge. Instead they meet here at each lane primitive, and their values are exchanged
// for them. NVIDIA's GPUs since Volta split warps in much the same way.
#include "device/waiting/packet_scheduler.h"

#include "device/arch/cpu.h"
#include "device/waiting/convergence.h"
#include "device/waiting/lane_calls.h"
#include "support/allocate.h"

#include <string.h>
#include <sys/param.h>

// Of lanes that keep a lock's holder waiting, and of one that has been parted from the rest to try its luck alone.
enum { SHORT_PATIENCE = 16 };

typedef struct Fragment {
    struct Fragment *next;
    uint64_t lanes;
    LanePosition position;
    WeftPolling polling;
    uint32_t poll_flags;
    unsigned char frame[];
} Fragment;

// One that has been split.
typedef struct Packet {
    struct Packet *next;
    Fragment *fragments;
    uint64_t lone_lanes;
    uint64_t yields;     // since it last ended a turn with no lanes that await their warp
    uint64_t long_turns; // since a fragment last finished
    LaneRecord lanes[WEFT_MAX_WIDTH];
    LaneCall calls[WEFT_MAX_WIDTH];
} Packet;

typedef struct Scheduler {
    WeftScheduler shared; // first, so that the kernel's pointer leads here
    const WeftCode *code;
    StallWatch watch;

    // The call of `yield` that is being served.
    WeftYieldReason reason;
    uint32_t detail;
    uint64_t yielded_lanes;
    WeftProgramPoint point;
    unsigned char *frame, *frame_end;

    // The main line is the run of the group function that goes on to later packets.
    Fragment *main; // while it is suspended
    bool main_ends_region;
    uint64_t lanes;                   // of what is running
    Packet *packets, *last, *current; // in the order of their ids
    bool has_finished_fragment;       // in the current packet's turn
    Sweep sweep;                      // over the packets, so far
    uint64_t yield_interval;
    bool is_breaking_warp; // the current turn is only for lanes that go ahead of their warp
    bool lacked_memory;
} Scheduler;

static uint64_t first_lane(const Fragment *fragment) { return fragment->lanes & -fragment->lanes; }

static size_t frame_size(const Scheduler *scheduler) { return (size_t)(scheduler->frame_end - scheduler->frame); }

static Fragment *copy_frame(Scheduler *scheduler, const unsigned char *frame) {
    Fragment *fragment = allocate_aligned(_Alignof(Fragment), sizeof(Fragment) + frame_size(scheduler));
    scheduler->lacked_memory |= !fragment;
    if (!fragment) return NULL;
    *fragment = (Fragment){0};
    memcpy(fragment->frame, frame, frame_size(scheduler));
    return fragment;
}

static void add_fragment(Packet *packet, Fragment *fragment, uint64_t lanes, LanePosition position) {
    fragment->lanes = lanes;
    fragment->position = position;
    fragment->next = packet->fragments;
    packet->fragments = fragment;
}

static bool split_packet(Scheduler *scheduler) {
    Packet *packet = allocate(sizeof *packet);
    scheduler->lacked_memory |= !packet;
    if (!packet) return false;
    *(scheduler->last ? &scheduler->last->next : &scheduler->packets) = packet;
    scheduler->last = scheduler->current = packet;
    scheduler->shared.is_split = scheduler->shared.has_suspended = true;
    return true;
}

#define FOR_EACH_LANE(lane, lanes)                                                                                     \
    for (uint64_t left_ = (lanes), lane; left_ && (lane = (uint64_t)__builtin_ctzll(left_), true); left_ &= left_ - 1)

static void suspend_lanes(Scheduler *scheduler, WeftItemState state) {
    const WeftScheduler *shared = &scheduler->shared;
    if (!shared->is_split) scheduler->lanes = UINT64_MAX >> (64 - scheduler->code->width);
    scheduler->lanes &= ~scheduler->yielded_lanes;
    if (!shared->is_split && !split_packet(scheduler)) return;
    Fragment *fragment = copy_frame(scheduler, scheduler->frame);
    if (!fragment) return;
    add_fragment(scheduler->current, fragment, scheduler->yielded_lanes, (LanePosition){state, scheduler->point});
    scheduler->shared.has_other_lanes = true;
    scheduler->current->yields++;
    if (state == WEFT_ITEM_POLLING) fragment->polling = (uint8_t)scheduler->detail;
    if (state == WEFT_ITEM_POLLING) fragment->poll_flags = scheduler->detail;
    if (state != WEFT_ITEM_AWAITS_SUB_GROUP) return;
    FOR_EACH_LANE(lane, fragment->lanes)
    scheduler->current->calls[lane] = (LaneCall){(uint8_t)scheduler->detail, scheduler->detail >> WEFT_LANE_TYPE_SHIFT,
                                                 shared->firsts[lane], shared->seconds[lane], shared->values[lane]};
}

// The fragment's other lanes stay where they are.
static void make_ready(Scheduler *scheduler, Packet *packet, uint64_t lanes) {
    for (Fragment *fragment = packet->fragments; fragment; fragment = fragment->next) {
        if (!(fragment->lanes & lanes)) continue;
        Fragment *rest = fragment->lanes & ~lanes ? copy_frame(scheduler, fragment->frame) : NULL;
        if (rest) add_fragment(packet, rest, fragment->lanes & ~lanes, fragment->position);
        fragment->lanes &= lanes;
        fragment->position.state = WEFT_ITEM_READY;
    }
}

// False if no lanes have converged.
static bool serve_converged_lanes(Scheduler *scheduler, Packet *packet) {
    unsigned width = scheduler->code->width;
    for (unsigned lane = 0; lane < width; lane++) packet->lanes[lane].now = (LanePosition){WEFT_ITEM_FINISHED, 0};
    for (const Fragment *fragment = packet->fragments; fragment; fragment = fragment->next)
        FOR_EACH_LANE(lane, fragment->lanes) packet->lanes[lane].now = fragment->position;
    uint64_t lanes = converged_lanes(packet->lanes, width, scheduler->code->sub_group_size);
    if (!lanes) return false;
    if (packet->lanes[__builtin_ctzll(lanes)].now.state == WEFT_ITEM_AWAITS_SUB_GROUP) {
        LaneCall *calls[WEFT_MAX_WIDTH] = {0};
        FOR_EACH_LANE(lane, lanes) calls[lane] = &packet->calls[lane];
        evaluate_lane_calls(calls, width);
    }
    make_ready(scheduler, packet, lanes);
    return true;
}

// Lanes that try for a lock together and back off together may do so for ever. A loop that is merely long is probably
// doing useful work, so it loses its lanes ever more slowly.
static bool needs_lone_lane(Packet *packet, const Fragment *fragment) {
    if (!(fragment->poll_flags & WEFT_POLL_WRITES) || !(fragment->lanes & (fragment->lanes - 1))) return false;
    if (fragment->polling != WEFT_POLLING_LONG) return fragment->polling == WEFT_POLLING_STUCK;
    uint64_t turn = ++packet->long_turns;
    return powerof2(turn) && __builtin_ctzll(turn) % 3 == 0;
}

static void wake_polling_lanes(Scheduler *scheduler, Packet *packet) {
    for (Fragment *fragment = packet->fragments; fragment; fragment = fragment->next) {
        if (fragment->position.state != WEFT_ITEM_POLLING) continue;
        fragment->position.state = WEFT_ITEM_READY;
        if (!needs_lone_lane(packet, fragment)) continue;
        uint64_t lane = first_lane(fragment);
        packet->lone_lanes |= lane;
        make_ready(scheduler, packet, lane);
    }
}

static void begin_turn(Scheduler *scheduler, Packet *packet) {
    // After a lock has changed hands, its next holder should get out of the loop soon. Otherwise turns grow long again.
    uint64_t *yield_interval = &scheduler->yield_interval;
    if (scheduler->has_finished_fragment || scheduler->is_breaking_warp) *yield_interval = 1;
    if (packet == scheduler->packets) *yield_interval = MIN(2 * *yield_interval, WEFT_MAX_YIELD_INTERVAL);
    scheduler->current = packet;
    scheduler->has_finished_fragment = false;
    wake_polling_lanes(scheduler, packet);
}

// A lock's loop that never repeats itself is known only by its length, which need not be measured in every group.
static bool seems_to_be_lock(Stall *stall, const Packet *packet, Fragment *fragment) {
    if (!(fragment->poll_flags & WEFT_POLL_SOME_LANES_EXITED)) return false;
    if (fragment->polling == WEFT_POLLING_STUCK) return true;
    if (!(fragment->poll_flags & WEFT_POLL_WRITES)) return false;
    if (fragment->polling == WEFT_POLLING_LONG || packet->yields >= WEFT_LONG_POLLING)
        stall->known_lock = fragment->position.point + 1;
    if (stall->known_lock == fragment->position.point + 1) fragment->polling = WEFT_POLLING_LONG;
    return true;
}

static void end_turn(Scheduler *scheduler, Packet *packet) {
    Sweep *sweep = &scheduler->sweep;
    if (note_arrivals(packet->lanes, scheduler->code->width)) sweep->polling = WEFT_POLLING_BUSY;
    if (scheduler->has_finished_fragment) packet->long_turns = 0;
    bool awaits_warp = false;
    for (const Fragment *fragment = packet->fragments; fragment; fragment = fragment->next)
        awaits_warp |= fragment->position.state == WEFT_ITEM_AWAITS_WARP;
    if (!awaits_warp) packet->yields = 0;
    for (Fragment *fragment = packet->fragments; fragment; fragment = fragment->next) {
        if (fragment->position.state != WEFT_ITEM_POLLING) continue;
        if (awaits_warp && seems_to_be_lock(scheduler->watch.stall, packet, fragment)) {
            sweep->may_hold_lock = true;
            if (fragment->polling != WEFT_POLLING_BUSY)
                scheduler->yield_interval = MIN(scheduler->yield_interval, SHORT_PATIENCE);
        }
        sweep->polling = MIN(sweep->polling, fragment->polling);
        sweep->is_within_group &= !(fragment->poll_flags & WEFT_POLL_BEYOND_GROUP);
    }
}

static void free_finished_packets(Scheduler *scheduler) {
    scheduler->last = NULL;
    for (Packet **link = &scheduler->packets, *packet; (packet = *link);) {
        if (packet->fragments) {
            scheduler->last = packet;
            link = &packet->next;
        } else {
            *link = packet->next;
            deallocate(packet);
        }
    }
    scheduler->shared.has_suspended = scheduler->packets != NULL;
}

// True if some lanes are to go ahead of their warp. Their packet is then the current one.
static bool end_sweep(Scheduler *scheduler) {
    uint64_t holders = 0;
    for (Packet *packet = scheduler->packets; packet; packet = packet->next) {
        uint64_t lanes = choose_lanes_to_release(packet->lanes, scheduler->code->width, &scheduler->sweep.release_rank);
        if (lanes) holders = lanes, scheduler->current = packet;
    }
    if (!stall_report(&scheduler->watch, scheduler->sweep)) return false;
    note_release(scheduler->current->lanes, holders);
    make_ready(scheduler, scheduler->current, holders);
    return true;
}

// In the order of their lanes, so that a loop which gets nowhere repeats itself exactly.
static Fragment *take_ready_fragment(Packet *packet) {
    Fragment **first = NULL;
    for (Fragment **link = &packet->fragments; *link; link = &(*link)->next)
        if ((*link)->position.state == WEFT_ITEM_READY && (!first || first_lane(*link) < first_lane(*first)))
            first = link;
    Fragment *fragment = first ? *first : NULL;
    if (fragment) *first = fragment->next;
    return fragment;
}

// Once the main line has started all packets, they take turns in sweeps. False if the main line is to go on instead.
static bool begin_next_turn(Scheduler *scheduler) {
    Packet *packet = scheduler->current;
    bool is_in_sweep = packet && !scheduler->is_breaking_warp;
    // A fragment that finished may have freed a lock for the others of its packet.
    Packet *next = !is_in_sweep ? NULL : scheduler->has_finished_fragment ? packet : packet->next;
    if (!next) {
        free_finished_packets(scheduler);
        if (!scheduler->packets || !scheduler->main_ends_region) return false;
        if (is_in_sweep && end_sweep(scheduler)) return scheduler->is_breaking_warp = true;
        scheduler->sweep = (Sweep){.polling = packet ? WEFT_POLLING_STUCK : WEFT_POLLING_BUSY, .is_within_group = true};
        next = scheduler->packets;
    }
    begin_turn(scheduler, next);
    scheduler->is_breaking_warp = false;
    return true;
}

// A packet's turn lasts until all its lanes poll or wait. Gives NULL for the main line.
static Fragment *choose_fragment(Scheduler *scheduler) {
    do {
        Packet *packet = scheduler->current;
        if (!packet) continue;
        do {
            Fragment *fragment = take_ready_fragment(packet);
            if (fragment) return fragment;
        } while (serve_converged_lanes(scheduler, packet));
        end_turn(scheduler, packet);
    } while (begin_next_turn(scheduler));
    return NULL;
}

static void resume_next(Scheduler *scheduler) {
    Fragment *fragment = choose_fragment(scheduler);
    scheduler->shared.is_split = fragment != NULL;
    scheduler->shared.has_other_lanes = fragment && scheduler->current->fragments;
    scheduler->shared.yield_interval = scheduler->yield_interval;
    if (fragment) {
        if (fragment->lanes & scheduler->current->lone_lanes && scheduler->shared.has_other_lanes)
            scheduler->shared.yield_interval = MIN(scheduler->yield_interval, SHORT_PATIENCE);
        FOR_EACH_LANE(lane, fragment->lanes)
        scheduler->shared.values[lane] = scheduler->current->calls[lane].value;
    } else {
        fragment = scheduler->main;
        scheduler->main = NULL;
    }
    scheduler->lanes = fragment->lanes;
    memcpy(scheduler->frame, fragment->frame, frame_size(scheduler));
    deallocate(fragment);
}

static void free_packets(Scheduler *scheduler) {
    for (Packet *packet = scheduler->packets; packet; packet = packet->next)
        for (Fragment *fragment; (fragment = packet->fragments); deallocate(fragment))
            packet->fragments = fragment->next;
    free_finished_packets(scheduler);
    scheduler->shared.is_split = scheduler->shared.has_other_lanes = false;
}

static void suspend_main(Scheduler *scheduler) {
    scheduler->main = copy_frame(scheduler, scheduler->frame);
    scheduler->main_ends_region = scheduler->reason == WEFT_YIELD_END_REGION;
    scheduler->is_breaking_warp = false;
    // The main line has run the packet's other lanes to their end, which may have freed a lock.
    scheduler->has_finished_fragment = scheduler->lanes;
    if (scheduler->main_ends_region) scheduler->current = NULL;
    if (scheduler->main)
        resume_next(scheduler);
    else
        free_packets(scheduler);
}

static void serve_yield(void *data, void *stack_pointer) {
    static const WeftItemState states[] = {[WEFT_YIELD_POLL] = WEFT_ITEM_POLLING,
                                           [WEFT_YIELD_SUB_GROUP] = WEFT_ITEM_AWAITS_SUB_GROUP,
                                           [WEFT_YIELD_WARP] = WEFT_ITEM_AWAITS_WARP};
    Scheduler *scheduler = data;
    scheduler->frame = stack_pointer;
    if (scheduler->reason < COUNT_OF(states)) {
        suspend_lanes(scheduler, states[scheduler->reason]);
        if (scheduler->main && !scheduler->lanes) resume_next(scheduler);
    } else if (scheduler->main) {
        scheduler->has_finished_fragment = true;
        resume_next(scheduler);
    } else {
        suspend_main(scheduler);
    }
}

// Its frame is copied with the kernel's, so it must hold nothing that a sanitizer guards.
static uint64_t yield(WeftScheduler *shared, void *frame_end, WeftYieldReason reason, uint32_t detail, uint64_t lanes,
                      WeftProgramPoint point) {
    Scheduler *scheduler = (Scheduler *)shared;
    if (reason == WEFT_YIELD_GROUP_POLL) return stall_report(&scheduler->watch, (Sweep){.polling = detail});
    scheduler->frame_end = frame_end;
    scheduler->reason = reason;
    scheduler->detail = detail;
    scheduler->yielded_lanes = lanes;
    scheduler->point = point;
    cpu_call_with_registers_saved(serve_yield, scheduler);
    return scheduler->lanes;
}

bool run_waiting_tiles(const WeftCode *code, const WeftLaunch *launch, WeftWorker *memory, Stall *stall, uint64_t first,
                       uint64_t count) {
    Scheduler scheduler = {.shared = {.yield = yield, .yield_interval = WEFT_MAX_YIELD_INTERVAL},
                           .yield_interval = WEFT_MAX_YIELD_INTERVAL,
                           .code = code,
                           .watch.stall = stall};
    memory->scheduler = &scheduler.shared;
    code->run(launch, memory, first, count);
    memory->scheduler = NULL;
    // A launch that was told to stop returns from wherever it is.
    free_packets(&scheduler);
    deallocate(scheduler.main);
    return !scheduler.lacked_memory;
}
