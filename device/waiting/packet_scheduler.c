// Lets the work-items of a vectorised kernel wait for one another as if each had its own thread, at no cost until one
// does. A kernel's group function runs its packets one after another, so without help this would never end:
//
//     if (id == 0) while (!atomic_load(flag)) {}      // a lane of the first packet waits
//     if (id == 63) atomic_store(flag, 1);            // for a lane of a later one
//
// When lanes have polled for a while, the kernel calls `yield`, which forks it. A copy of the group function's stack
// frame and registers is put aside as a *fragment*, which owns the polling lanes. The original, called the *primary*,
// goes on with the packet's other lanes and then with the later packets. To resume a fragment, its frame is copied back
// to the same address, so that `yield` returns a second time, now with the fragment's lanes. A fragment finishes at the
// end of its packet, and the primary waits at the end of the region until no fragment is left.
//
// Meanwhile the split packets are scheduled round robin. A packet's *time slice* lasts until all its lanes poll or
// wait. A *sweep* gives each packet a slice, and its outcome goes to stall.c.
//
// The fragments of a packet never merge. Instead each yields at every lane primitive, and when they have converged
// (convergence.c) the driver computes the primitive for them. NVIDIA's GPUs since Volta split warps in much the same
// way.
#include "device/waiting/packet_scheduler.h"

#include "device/arch/cpu.h"
#include "device/waiting/convergence.h"
#include "device/waiting/lane_calls.h"
#include "support/allocate.h"

#include <string.h>
#include <sys/param.h>

// The yield interval of lanes that keep a lock's holder waiting, and of a lane that has been isolated.
enum { SHORT_YIELD_INTERVAL = 16 };

typedef struct Fragment {
    struct Fragment *next;
    uint64_t lanes;
    LanePosition position;
    WeftPolling polling;
    uint32_t poll_flags;
    unsigned char frame[];
} Fragment;

// A packet that has been split into fragments.
typedef struct Packet {
    struct Packet *next;
    Fragment *fragments;
    uint64_t isolated_lanes;
    uint64_t yields;      // since it last ended a slice with no lane waiting for its warp
    uint64_t long_slices; // slices spent in a long loop, since a fragment last finished
    LaneRecord lanes[WEFT_MAX_WIDTH];
    LaneCall calls[WEFT_MAX_WIDTH];
} Packet;

typedef struct Scheduler {
    WeftScheduler shared; // first, so that the kernel's pointer to it also points to the whole
    const WeftCode *code;
    StallReporter reporter;

    // The call of `yield` that is being served.
    WeftYieldReason reason;
    uint32_t detail;
    uint64_t yielded_lanes;
    WeftProgramPoint point;
    unsigned char *frame, *frame_end;

    Fragment *primary; // its saved frame while it is suspended, or NULL
    bool primary_ends_region;
    uint64_t lanes;                   // of the fragment or the primary that is running
    Packet *packets, *last, *current; // in the order of their ids
    bool has_finished_fragment;       // in the current packet's slice
    Sweep sweep;                      // over the packets, so far
    uint64_t yield_interval;
    bool is_breaking_warp; // the current slice is only for lanes that were released from lock step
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

// Moves the lanes that have yielded into a new fragment.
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

// Makes these lanes ready to run. A fragment that also has other lanes is split, and those keep waiting.
static void make_ready(Scheduler *scheduler, Packet *packet, uint64_t lanes) {
    for (Fragment *fragment = packet->fragments; fragment; fragment = fragment->next) {
        if (!(fragment->lanes & lanes)) continue;
        Fragment *rest = fragment->lanes & ~lanes ? copy_frame(scheduler, fragment->frame) : NULL;
        if (rest) add_fragment(packet, rest, fragment->lanes & ~lanes, fragment->position);
        fragment->lanes &= lanes;
        fragment->position.state = WEFT_ITEM_READY;
    }
}

// Finds lanes that have converged, computes their lane primitive and makes them ready. False if there are none.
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

// Whether to split one lane off a polling fragment. Lanes that try for a lock together and back off together can
// livelock. A loop that is merely long is probably doing useful work, so it loses a lane only in its slices 1, 8, 64
// and so on.
static bool must_isolate_lane(Packet *packet, const Fragment *fragment) {
    if (!(fragment->poll_flags & WEFT_POLL_WRITES) || !(fragment->lanes & (fragment->lanes - 1))) return false;
    if (fragment->polling != WEFT_POLLING_LONG) return fragment->polling == WEFT_POLLING_STUCK;
    uint64_t slice = ++packet->long_slices;
    return powerof2(slice) && __builtin_ctzll(slice) % 3 == 0;
}

static void wake_polling_lanes(Scheduler *scheduler, Packet *packet) {
    for (Fragment *fragment = packet->fragments; fragment; fragment = fragment->next) {
        if (fragment->position.state != WEFT_ITEM_POLLING) continue;
        fragment->position.state = WEFT_ITEM_READY;
        if (!must_isolate_lane(packet, fragment)) continue;
        uint64_t lane = first_lane(fragment);
        packet->isolated_lanes |= lane;
        make_ready(scheduler, packet, lane);
    }
}

static void begin_slice(Scheduler *scheduler, Packet *packet) {
    // After a lock has changed hands, its next holder should get out of the loop soon, so the interval drops. Otherwise
    // it doubles with each sweep.
    uint64_t *yield_interval = &scheduler->yield_interval;
    if (scheduler->has_finished_fragment || scheduler->is_breaking_warp) *yield_interval = 1;
    if (packet == scheduler->packets) *yield_interval = MIN(2 * *yield_interval, WEFT_MAX_YIELD_INTERVAL);
    scheduler->current = packet;
    scheduler->has_finished_fragment = false;
    wake_polling_lanes(scheduler, packet);
}

// A lock whose loop keeps changing, as by counting its attempts, can be recognised only by running long while it holds
// up a warp. The launch remembers such a loop, so that other fragments and later groups need not run as long again.
static void recognise_long_loop(Stall *stall, const Packet *packet, Fragment *fragment, bool holds_up_warp) {
    if (fragment->polling == WEFT_POLLING_STUCK || !(fragment->poll_flags & WEFT_POLL_WRITES)) return;
    if (holds_up_warp && (fragment->polling == WEFT_POLLING_LONG || packet->yields >= WEFT_LONG_POLLING))
        stall->known_lock = fragment->position.point + 1;
    if (stall->known_lock == fragment->position.point + 1) fragment->polling = WEFT_POLLING_LONG;
}

// Whether the fragment seems to poll a lock that other lanes of its packet have taken.
static bool seems_to_be_lock(const Fragment *fragment) {
    return fragment->poll_flags & WEFT_POLL_SOME_LANES_EXITED &&
           (fragment->polling == WEFT_POLLING_STUCK || fragment->poll_flags & WEFT_POLL_WRITES);
}

// Adds the packet's outcome to that of the sweep.
static void end_slice(Scheduler *scheduler, Packet *packet) {
    Sweep *sweep = &scheduler->sweep;
    if (record_progress(packet->lanes, scheduler->code->width)) sweep->polling = WEFT_POLLING_BUSY;
    if (scheduler->has_finished_fragment) packet->long_slices = 0;
    bool awaits_warp = false;
    for (const Fragment *fragment = packet->fragments; fragment; fragment = fragment->next)
        awaits_warp |= fragment->position.state == WEFT_ITEM_AWAITS_WARP;
    if (!awaits_warp) packet->yields = 0;
    for (Fragment *fragment = packet->fragments; fragment; fragment = fragment->next) {
        if (fragment->position.state != WEFT_ITEM_POLLING) continue;
        recognise_long_loop(scheduler->reporter.stall, packet, fragment, awaits_warp);
        if (awaits_warp && seems_to_be_lock(fragment)) {
            sweep->may_hold_lock = true;
            if (fragment->polling != WEFT_POLLING_BUSY)
                scheduler->yield_interval = MIN(scheduler->yield_interval, SHORT_YIELD_INTERVAL);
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

// Reports the sweep. True if some lanes have been released from lock step, in which case their packet is the current
// one.
static bool end_sweep(Scheduler *scheduler) {
    uint64_t holders = 0;
    for (Packet *packet = scheduler->packets; packet; packet = packet->next) {
        uint64_t lanes = choose_lanes_to_release(packet->lanes, scheduler->code->width, &scheduler->sweep.release_rank);
        if (lanes) holders = lanes, scheduler->current = packet;
    }
    if (!stall_report(&scheduler->reporter, scheduler->sweep)) return false;
    note_release(scheduler->current->lanes, holders);
    make_ready(scheduler, scheduler->current, holders);
    return true;
}

// Fragments run in the order of their lanes, so that a loop which makes no progress repeats itself exactly and is seen
// to be stuck.
static Fragment *take_ready_fragment(Packet *packet) {
    Fragment **first = NULL;
    for (Fragment **link = &packet->fragments; *link; link = &(*link)->next)
        if ((*link)->position.state == WEFT_ITEM_READY && (!first || first_lane(*link) < first_lane(*first)))
            first = link;
    Fragment *fragment = first ? *first : NULL;
    if (fragment) *first = fragment->next;
    return fragment;
}

// Chooses the packet that runs next. Sweeps begin only once the primary has started all packets. False if the primary
// is to go on instead.
static bool begin_next_slice(Scheduler *scheduler) {
    Packet *packet = scheduler->current;
    bool is_in_sweep = packet && !scheduler->is_breaking_warp;
    // A fragment that finished may have freed a lock for the others of its packet.
    Packet *next = !is_in_sweep ? NULL : scheduler->has_finished_fragment ? packet : packet->next;
    if (!next) {
        free_finished_packets(scheduler);
        if (!scheduler->packets || !scheduler->primary_ends_region) return false;
        if (is_in_sweep && end_sweep(scheduler)) return scheduler->is_breaking_warp = true;
        scheduler->sweep = (Sweep){.polling = packet ? WEFT_POLLING_STUCK : WEFT_POLLING_BUSY, .is_within_group = true};
        next = scheduler->packets;
    }
    begin_slice(scheduler, next);
    scheduler->is_breaking_warp = false;
    return true;
}

// Chooses the fragment that runs next, or gives NULL for the primary.
static Fragment *choose_fragment(Scheduler *scheduler) {
    do {
        Packet *packet = scheduler->current;
        if (!packet) continue;
        do {
            Fragment *fragment = take_ready_fragment(packet);
            if (fragment) return fragment;
        } while (serve_converged_lanes(scheduler, packet));
        end_slice(scheduler, packet);
    } while (begin_next_slice(scheduler));
    return NULL;
}

// Overwrites the kernel's stack frame with that of the next fragment, for which `yield` then returns.
static void resume_next(Scheduler *scheduler) {
    Fragment *fragment = choose_fragment(scheduler);
    scheduler->shared.is_split = fragment != NULL;
    scheduler->shared.has_other_lanes = fragment && scheduler->current->fragments;
    scheduler->shared.yield_interval = scheduler->yield_interval;
    if (fragment) {
        if (fragment->lanes & scheduler->current->isolated_lanes && scheduler->shared.has_other_lanes)
            scheduler->shared.yield_interval = MIN(scheduler->yield_interval, SHORT_YIELD_INTERVAL);
        FOR_EACH_LANE(lane, fragment->lanes)
        scheduler->shared.values[lane] = scheduler->current->calls[lane].value;
    } else {
        fragment = scheduler->primary;
        scheduler->primary = NULL;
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

static void suspend_primary(Scheduler *scheduler) {
    scheduler->primary = copy_frame(scheduler, scheduler->frame);
    scheduler->primary_ends_region = scheduler->reason == WEFT_YIELD_END_REGION;
    scheduler->is_breaking_warp = false;
    // The primary has run the packet's other lanes to their end, which may have freed a lock.
    scheduler->has_finished_fragment = scheduler->lanes;
    if (scheduler->primary_ends_region) scheduler->current = NULL;
    if (scheduler->primary)
        resume_next(scheduler);
    else
        free_packets(scheduler);
}

// Runs below the part of the stack that is copied, which reaches from `stack_pointer` to the end of the kernel's frame.
static void serve_yield(void *data, void *stack_pointer) {
    static const WeftItemState states[] = {[WEFT_YIELD_POLL] = WEFT_ITEM_POLLING,
                                           [WEFT_YIELD_SUB_GROUP] = WEFT_ITEM_AWAITS_SUB_GROUP,
                                           [WEFT_YIELD_WARP] = WEFT_ITEM_AWAITS_WARP};
    Scheduler *scheduler = data;
    scheduler->frame = stack_pointer;
    if (scheduler->reason < COUNT_OF(states)) {
        suspend_lanes(scheduler, states[scheduler->reason]);
        if (scheduler->primary && !scheduler->lanes) resume_next(scheduler);
    } else if (scheduler->primary) {
        scheduler->has_finished_fragment = true;
        resume_next(scheduler);
    } else {
        suspend_primary(scheduler);
    }
}

// This function's frame is copied along with the kernel's, so it must have no local that a sanitizer would guard.
static uint64_t yield(WeftScheduler *shared, void *frame_end, WeftYieldReason reason, uint32_t detail, uint64_t lanes,
                      WeftProgramPoint point) {
    Scheduler *scheduler = (Scheduler *)shared;
    if (reason == WEFT_YIELD_GROUP_POLL) return stall_report(&scheduler->reporter, (Sweep){.polling = detail});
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
                           .reporter.stall = stall};
    memory->scheduler = &scheduler.shared;
    code->run(launch, memory, first, count);
    memory->scheduler = NULL;
    // A launch that was told to stop returns from wherever it is, and may leave fragments behind.
    free_packets(&scheduler);
    deallocate(scheduler.primary);
    return !scheduler.lacked_memory;
}
