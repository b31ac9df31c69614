// Work-items run in the order of their linear ids, each until it waits. A sub-group runs as far as it can before the
// next one starts. Until a work-item waits, all share one stack.
#include "device/fibres.h"

#include "device/cpu.h"
#include "device/exchange.h"
#include "device/launch.h"

#include <string.h>
#include <sys/param.h>

enum {
    POLLS_PER_TURN = 256,
    // Each stack costs two of the 65,530 mappings that Linux allows a process.
    MOST_STACKS = 8192,
    MOST_IDLE_STACKS = 256, // of one thread
    // Stacks start at different offsets, or all their frames would fall in the same cache sets.
    STAGGER_STEP = 5 * 64,
    STAGGER_RANGE = 4096,
};

typedef struct Scheduler {
    WeftGroup group; // first, so that a work-item leads here
    const WeftPlainCode *code;
    Stacks *stacks;
    Exchange **exchanges; // for each work-item that awaits its lanes
    void *stack_pointer;
    uint64_t fibre_count;
    uint64_t settled_count; // of the leading work-items that are known to be at a barrier or finished
    unsigned polls;
    bool has_waited, lacked_memory;
} Scheduler;

static Scheduler *scheduler_of(const WeftItem *item) { return (Scheduler *)item->group; }

static uint64_t linear_id(const WeftItem *item) { return (uint64_t)(item - item->group->items); }

static uint64_t count_settled(Scheduler *scheduler) {
    const WeftGroup *group = &scheduler->group;
    while (scheduler->settled_count < group->item_count &&
           group->items[scheduler->settled_count].state >= WEFT_ITEM_AWAITS_GROUP)
        scheduler->settled_count++;
    return scheduler->settled_count;
}

static bool has_turn(const WeftItem *item) { return count_settled(scheduler_of(item)) == linear_id(item); }

// On a fibre.

static void suspend(WeftItem *item, WeftItemState state) {
    Scheduler *scheduler = scheduler_of(item);
    item->state = state;
    scheduler->has_waited = true;
    cpu_switch_stack(&item->stack_pointer, scheduler->stack_pointer);
}

static void await_group(WeftItem *item, uint32_t fences) {
    if (item->group->checker) check_reach_barrier(item->group->checker, item, fences);
    suspend(item, WEFT_ITEM_AWAITS_GROUP);
}

static uint64_t await_lanes(WeftItem *item, WeftExchangeKind kind, WeftLaneType type, uint64_t value, uint32_t first,
                            uint32_t second) {
    Exchange exchange = {kind, type, first, second, value};
    scheduler_of(item)->exchanges[linear_id(item)] = &exchange;
    suspend(item, WEFT_ITEM_AWAITS_LANES);
    return exchange.value;
}

static void count_poll(WeftItem *item) {
    if (++scheduler_of(item)->polls == POLLS_PER_TURN) suspend(item, WEFT_ITEM_READY);
}

static void await_turn(WeftItem *item) {
    if (!has_turn(item)) suspend(item, WEFT_ITEM_AWAITS_TURN);
}

static void stop_if_told(WeftItem *item) {
    while (launch_must_stop(&item->group->launch)) suspend(item, WEFT_ITEM_READY);
}

// `data` is the stack's last word.
static void run_work_items(void *data) {
    WeftItem **running = data;
    Scheduler *scheduler = scheduler_of(*running);
    for (;; ++*running) {
        (*running)->state = WEFT_ITEM_READY;
        scheduler->polls = 0;
        scheduler->code->run_item();
        if (scheduler->has_waited || linear_id(*running) + 1 == scheduler->group.item_count) break;
        (*running)->state = WEFT_ITEM_FINISHED;
    }
    suspend(*running, WEFT_ITEM_FINISHED);
}

// On the thread's own stack.

static bool make_fibre(Scheduler *scheduler, WeftItem *item) {
    uint64_t index = scheduler->fibre_count++;
    unsigned char *top = stacks_top(scheduler->stacks, index);
    scheduler->lacked_memory |= !top;
    if (!top) return false;
    WeftItem **last_word = (WeftItem **)top - 1;
    *last_word = item;
    item->stack_pointer =
        cpu_prepare_stack(top - STAGGER_STEP - index * STAGGER_STEP % STAGGER_RANGE, run_work_items, (void *)last_word);
    return true;
}

static void run_if_able(Scheduler *scheduler, WeftItem *item) {
    bool is_able = item->state == WEFT_ITEM_READY || (item->state == WEFT_ITEM_NEW && make_fibre(scheduler, item)) ||
                   (item->state == WEFT_ITEM_AWAITS_TURN && has_turn(item));
    if (!is_able) return;
    item->state = WEFT_ITEM_READY;
    scheduler->polls = 0;
    cpu_switch_stack(&scheduler->stack_pointer, item->stack_pointer);
}

// Serves the lanes that are furthest behind, as others may wait for them further on. False if none waits, or one that
// polls memory may yet join them.
static bool serve_lanes(Scheduler *scheduler, WeftItem *lanes, unsigned count) {
    uint64_t place = UINT64_MAX;
    for (unsigned i = 0; i < count; i++) {
        if (lanes[i].state <= WEFT_ITEM_READY) return false;
        if (lanes[i].state == WEFT_ITEM_AWAITS_LANES) place = MIN(place, lanes[i].place);
    }
    if (place == UINT64_MAX) return false;
    Exchange *calls[WEFT_MAX_WIDTH] = {0};
    uint64_t met = 0;
    for (unsigned i = 0; i < count; i++) {
        if (lanes[i].state != WEFT_ITEM_AWAITS_LANES || lanes[i].place != place) continue;
        calls[i] = scheduler->exchanges[linear_id(&lanes[i])];
        lanes[i].state = WEFT_ITEM_READY;
        met |= 1ull << i;
    }
    if (scheduler->group.checker) check_meet_lanes(scheduler->group.checker, lanes, count, met);
    exchange_among(calls, scheduler->code->common.width);
    return true;
}

// A lane's polls are counted afresh each time it runs, so a loop with a lane primitive in it needs a limit of its own.
static void run_sub_group(Scheduler *scheduler, WeftItem *lanes, unsigned count) {
    unsigned exchanges = 0;
    do
        for (unsigned i = 0; i < count; i++) run_if_able(scheduler, &lanes[i]);
    while (serve_lanes(scheduler, lanes, count) && ++exchanges < POLLS_PER_TURN);
}

// Needs all work-items to be at a barrier or finished. False if all are finished.
static bool open_barrier(Scheduler *scheduler) {
    WeftGroup *group = &scheduler->group;
    if (group->checker) check_open_barrier(group->checker);
    bool any_waits = false;
    for (WeftItem *item = group->items; item < group->items + group->item_count; item++) {
        if (item->state == WEFT_ITEM_FINISHED) continue;
        item->state = WEFT_ITEM_READY;
        any_waits = true;
    }
    scheduler->settled_count = 0;
    return any_waits;
}

static bool may_go_on(const Scheduler *scheduler) {
    return !scheduler->lacked_memory && !launch_must_stop(&scheduler->group.launch);
}

static void run_group(Scheduler *scheduler) {
    WeftGroup *group = &scheduler->group;
    unsigned width = scheduler->code->common.width;
    scheduler->fibre_count = scheduler->settled_count = 0;
    scheduler->has_waited = false;
    do
        for (uint64_t first = 0; first < group->item_count; first += width)
            run_sub_group(scheduler, group->items + first, MIN(width, group->item_count - first));
    while (may_go_on(scheduler) && (count_settled(scheduler) < group->item_count || open_barrier(scheduler)));
}

static void enter_group(WeftGroup *group, uint64_t number, unsigned width) {
    const WeftLaunch *launch = &group->launch;
    WeftItem next = {.group = group};
    for (int d = 0; d < 3; d++) {
        group->id[d] = number % launch->group_count[d];
        number /= launch->group_count[d];
        uint64_t start = group->id[d] * launch->group_size[d];
        group->size[d] = MIN(launch->group_size[d], launch->global_size[d] - start);
        next.global_id[d] = launch->global_offset[d] + start;
    }
    group->item_count = group->size[0] * group->size[1] * group->size[2];
    for (uint64_t i = 0; i < group->item_count; i++) {
        group->items[i] = next;
        if (++next.lane == width) next.lane = 0, next.sub_group_id++;
        for (int d = 0; d < 3; d++) {
            next.global_id[d]++;
            if (++next.local_id[d] < group->size[d]) break;
            next.global_id[d] -= group->size[d];
            next.local_id[d] = 0;
        }
    }
}

static uint64_t most_items(const WeftLaunch *launch) {
    return launch->group_size[0] * launch->group_size[1] * launch->group_size[2];
}

uint64_t fibres_record_size(const WeftLaunch *launch) {
    return most_items(launch) * (sizeof(WeftItem) + sizeof(Exchange *));
}

uint64_t fibres_thread_limit(const WeftLaunch *launch) { return MOST_STACKS / most_items(launch); }

bool fibres_run_groups(const WeftPlainCode *code, const WeftLaunch *launch, const WeftWorker *memory, Stacks *stacks,
                       Checker *checker, uint64_t first, uint64_t count) {
    if (!stacks_reserve(stacks, code->stack_size, most_items(launch))) return false;
    WeftItem *items = (WeftItem *)memory->private_memory;
    Scheduler scheduler = {
        .group = {.items = items,
                  .launch = *launch,
                  .worker = {memory->local_memory, memory->local_size, stacks->first, stacks->count * stacks->size, 0},
                  .services = {.barrier = await_group,
                               .exchange = await_lanes,
                               .poll = count_poll,
                               .await_turn = await_turn,
                               .stop_if_told = stop_if_told}},
        .code = code,
        .stacks = stacks,
        .exchanges = (Exchange **)(items + most_items(launch)),
    };
    for (uint64_t number = first; number < first + count && may_go_on(&scheduler); number++) {
        if (launch->safeguards & WEFT_ZERO_LOCAL) memset(memory->local_memory, 0, memory->local_size);
        enter_group(&scheduler.group, number, code->common.width);
        if (checker) check_enter_group(checker, &scheduler.group, number);
        run_group(&scheduler);
    }
    if (stacks->open_count > MOST_IDLE_STACKS) stacks_free(stacks);
    return !scheduler.lacked_memory;
}
