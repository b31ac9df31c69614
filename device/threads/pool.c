// The thread pool that runs a device's commands and spreads their work over the cores.
//
// Tasks wait in one queue, by priority and then in order of submission. Waking a thread costs more than a small command
// does, and the host program often waits for a command at once and can then run it itself. So submitting a task does
// not wake a thread for it. Instead one idle thread, the monitor, checks the queue four times a millisecond, and tasks
// that have waited for a whole period become due. A ticket numbers each task, so one counter says which are due.
//
// A range is shared by guided self-scheduling: its owner and the threads that join it take chunks from an atomic
// counter, and the chunks shrink as the range runs out.
//
// Threads are created on demand. When no tasks come, the monitor sleeps like the others. After some idle seconds the
// threads exit, since they would keep alive a process whose own threads have all ended.
#include "device/threads/pool.h"

#include "device/arch/cpu.h"
#include "device/threads/thread.h"
#include "support/allocate.h"
#include "support/fork_order.h"
#include "support/futex.h"

#include <pthread.h>
#include <string.h>
#include <sys/param.h>

static const uint64_t idle_limit_nanoseconds = 3000000000;

enum {
    MONITOR_PERIOD_NANOSECONDS = 250000,
    MAX_QUIET_PERIODS = 8,
    CHUNKS_PER_SHARE = 4, // a chunk is this fraction of a thread's fair share of what is left
    MAX_SPARE_THREADS = 256,
};

typedef struct Range {
    RangeBody *body;
    void *data;
    uint64_t count, grain, divisor;
    Pool *pool;
    unsigned max_threads;
    struct Range *next;
    unsigned open_slots; // how many more threads may join
    atomic_int joined;   // the threads that are working on it, besides its owner
    atomic_bool owner_is_done;
    _Alignas(CPU_CACHE_LINE) atomic_uint_least64_t taken;
} Range;

typedef enum Monitor { MONITOR_NONE, MONITOR_REQUESTED, MONITOR_ACTIVE } Monitor;

// The part of a pool that a forked child resets.
typedef struct PoolState {
    pthread_mutex_t lock;
    Task *first, *last_of[PRIORITY_LOW - PRIORITY_HIGH + 1];
    Range *ranges;
    uint64_t last_ticket;
    uint64_t due_ticket; // tasks up to this one are to start now
    uint64_t seen_ticket;
    unsigned quiet_periods;
    unsigned started, idle;
    Monitor monitor;
    bool caller_is_draining;
    _Alignas(CPU_CACHE_LINE) atomic_int wake_count; // idle threads wait for it to change
    atomic_int sleepers;
} PoolState;

struct Pool {
    PoolState state;
    CoreSet cores;
    unsigned thread_count;
    Pool *next;
};

static pthread_mutex_t pools_lock = PTHREAD_MUTEX_INITIALIZER;
static Pool *pools;
static bool is_forked_child;
static _Thread_local Range *current_range; // the one that this thread is working on

static void *run_pool_thread(void *data);

// Ranges

// Takes the next chunk and runs it. False if none is left.
static bool run_chunk(Range *range, Worker *worker) {
    uint64_t taken = atomic_load_explicit(&range->taken, memory_order_relaxed);
    if (taken >= range->count) return false;
    uint64_t size = MAX((range->count - taken) / range->divisor, range->grain);
    uint64_t first = atomic_fetch_add_explicit(&range->taken, size, memory_order_relaxed);
    if (first >= range->count) return false;
    range->body(range->data, worker, first, MIN(size, range->count - first));
    return true;
}

// A spare thread would only take time from the others, so it leaves after one chunk.
static void run_chunks(Range *range, bool is_spare) {
    Worker *worker = current_worker();
    Range *outer = current_range;
    current_range = range;
    while (run_chunk(range, worker) && !is_spare) continue;
    current_range = outer;
    worker_trim(worker);
}

static Range *join_range(PoolState *state) {
    for (Range *range = state->ranges; range; range = range->next) {
        if (!range->open_slots || atomic_load(&range->taken) >= range->count) continue;
        range->open_slots--;
        atomic_fetch_add(&range->joined, 1);
        return range;
    }
    return NULL;
}

// A flag in Range.joined, set once the owner sleeps, so that the last thread to leave wakes it.
enum { OWNER_SLEEPS = 1 << 30 };

static unsigned count_joined(const Range *range) { return (unsigned)(atomic_load(&range->joined) & ~OWNER_SLEEPS); }

static void work_on_range(Range *range, bool is_spare) {
    FloatMode mode = cpu_enter_float_mode(false);
    run_chunks(range, is_spare);
    cpu_restore_float_mode(mode);
    if (atomic_fetch_sub(&range->joined, 1) == OWNER_SLEEPS + 1) wake_sleepers(&range->joined, 1);
}

static void wait_for_joined(Range *range) {
    int joined = atomic_load(&range->joined);
    while (joined && spin_while_equal(&range->joined, joined)) joined = atomic_load(&range->joined);
    if (!joined) return;
    atomic_fetch_or(&range->joined, OWNER_SLEEPS);
    while ((joined = atomic_load(&range->joined)) != OWNER_SLEEPS) sleep_while_equal(&range->joined, joined, 0);
}

// Waking

static bool start_thread(Pool *pool) {
    if (!thread_start(run_pool_thread, pool)) return false;
    pool->state.started++;
    pool->state.idle++;
    return true;
}

// Unlocks the pool and makes `count` threads look for work. It prefers spinning threads, then sleeping ones, and then
// starts new ones. False if the pool has no thread.
static bool unlock_and_wake(Pool *pool, unsigned count) {
    PoolState *state = &pool->state;
    int from_sleep = 0;
    if (count) {
        atomic_fetch_add(&state->wake_count, 1);
        int sleepers = atomic_load(&state->sleepers);
        from_sleep = MIN(sleepers, (int)count - ((int)state->idle - sleepers));
    }
    for (unsigned coming = state->idle; coming < count && state->started < pool->thread_count; coming++)
        if (!start_thread(pool)) break;
    bool has_threads = state->started;
    pthread_mutex_unlock(&state->lock);
    if (from_sleep > 0) wake_sleepers(&state->wake_count, from_sleep);
    return has_threads;
}

static bool has_due_task(const PoolState *state) { return state->first && state->first->ticket <= state->due_ticket; }

// Unlocks the pool, and wakes a thread if a task is due or the queue has no monitor. False if the pool has no thread.
static bool unlock_and_hand_over(Pool *pool) {
    PoolState *state = &pool->state;
    bool needs_monitor = state->first && state->monitor == MONITOR_NONE;
    if (needs_monitor) state->monitor = MONITOR_REQUESTED;
    return unlock_and_wake(pool, needs_monitor || has_due_task(state));
}

// The pool's threads

static Task **last_of(PoolState *state, Priority priority) { return &state->last_of[priority - PRIORITY_HIGH]; }

// Inserts the task after all those of its own or a higher priority. One that overtakes another takes that one's ticket,
// so that tickets stay in order along the queue.
static void link_task(PoolState *state, Task *task) {
    task->previous = NULL;
    for (Priority priority = task->priority; !task->previous && priority >= PRIORITY_HIGH; priority--)
        task->previous = *last_of(state, priority);
    Task **link = task->previous ? &task->previous->next : &state->first;
    task->next = *link;
    if (task->next) task->next->previous = task;
    *link = *last_of(state, task->priority) = task;
    state->last_ticket++;
    task->ticket = task->next ? task->next->ticket : state->last_ticket;
}

static Task *unlink_task(PoolState *state, Task *task) {
    *(task->previous ? &task->previous->next : &state->first) = task->next;
    if (task->next) task->next->previous = task->previous;
    Task **last = last_of(state, task->priority);
    if (*last == task) *last = task->previous && task->previous->priority == task->priority ? task->previous : NULL;
    task->ticket = 0;
    return task;
}

typedef enum WakeReason { WAKE_FOR_WORK, WAKE_TO_LOOK, WAKE_TO_EXIT } WakeReason;

// Waits until this thread is woken or its time is up. It becomes the monitor if tasks have come lately and there is
// none. The pool is locked before and after.
static WakeReason wait_for_work(PoolState *state, bool spin_first) {
    if (state->first || state->seen_ticket != state->last_ticket) state->quiet_periods = 0;
    bool is_monitor = state->monitor != MONITOR_ACTIVE && state->quiet_periods < MAX_QUIET_PERIODS;
    if (is_monitor) {
        state->monitor = MONITOR_ACTIVE;
        state->seen_ticket = state->last_ticket;
    }
    int wake_count = atomic_load(&state->wake_count);
    state->idle++;
    pthread_mutex_unlock(&state->lock);

    bool timed_out = false;
    if (!spin_first || !spin_while_equal(&state->wake_count, wake_count)) {
        atomic_fetch_add(&state->sleepers, 1);
        timed_out = sleep_while_equal(&state->wake_count, wake_count,
                                      is_monitor ? MONITOR_PERIOD_NANOSECONDS : idle_limit_nanoseconds);
        atomic_fetch_sub(&state->sleepers, 1);
    }

    pthread_mutex_lock(&state->lock);
    state->idle--;
    if (is_monitor) {
        state->monitor = MONITOR_NONE;
        state->quiet_periods++;
        state->due_ticket = MAX(state->due_ticket, state->seen_ticket);
    }
    if (atomic_load(&state->wake_count) != wake_count) return WAKE_FOR_WORK;
    return timed_out && !is_monitor && !state->first ? WAKE_TO_EXIT : WAKE_TO_LOOK;
}

// A forked child may have been given other cores than its parent, whose device it inherits.
static void set_affinity(const CoreSet *cores) {
    CoreSet allowed = is_forked_child ? cores_of_process() : *cores, common = cores_in_common(cores, &allowed);
    cores_confine_thread(cores_count(&common) ? &common : &allowed);
}

static void *run_pool_thread(void *data) {
    Pool *pool = data;
    PoolState *state = &pool->state;
    pthread_setname_np(pthread_self(), "weftcl-worker");
    set_affinity(&pool->cores);
    worker_begin_pool_thread();

    pthread_mutex_lock(&state->lock);
    state->idle--;
    bool ran_task = false; // after a task, this thread takes the next at once, since the task probably made it ready
    for (WakeReason reason = WAKE_TO_LOOK; reason != WAKE_TO_EXIT;) {
        if (state->monitor == MONITOR_REQUESTED) state->monitor = MONITOR_NONE;
        Range *range = join_range(state);
        bool takes_task = !range && state->first && (ran_task || has_due_task(state));
        if (range || takes_task) {
            Task *task = takes_task ? unlink_task(state, state->first) : NULL;
            bool is_spare = range && count_joined(range) >= pool->thread_count;
            unlock_and_hand_over(pool);
            if (task)
                task->run(task);
            else
                work_on_range(range, is_spare);
            pthread_mutex_lock(&state->lock);
            reason = WAKE_FOR_WORK;
        } else if (state->started > pool->thread_count && !state->first) {
            break;
        } else {
            reason = wait_for_work(state, reason == WAKE_FOR_WORK);
        }
        ran_task = takes_task;
    }
    state->started--;
    pthread_mutex_unlock(&state->lock);
    worker_end_pool_thread();
    return NULL;
}

// The interface

bool pool_submit(Pool *pool, Task *task) {
    PoolState *state = &pool->state;
    pthread_mutex_lock(&state->lock);
    link_task(state, task);
    return unlock_and_hand_over(pool);
}

bool pool_withdraw(Pool *pool, Task *task) {
    pthread_mutex_lock(&pool->state.lock);
    bool waiting = task->ticket;
    if (waiting) unlink_task(&pool->state, task);
    pthread_mutex_unlock(&pool->state.lock);
    return waiting;
}

// If no thread could be created, the caller runs the queued tasks itself. Only one caller does so at a time.
static void drain_if_threadless(PoolState *state) {
    pthread_mutex_lock(&state->lock);
    while (!state->started && !state->caller_is_draining && state->first) {
        Task *task = unlink_task(state, state->first);
        state->caller_is_draining = true;
        pthread_mutex_unlock(&state->lock);
        task->run(task);
        pthread_mutex_lock(&state->lock);
        state->caller_is_draining = false;
    }
    pthread_mutex_unlock(&state->lock);
}

void pool_flush(Pool *pool) {
    PoolState *state = &pool->state;
    pthread_mutex_lock(&state->lock);
    state->due_ticket = state->last_ticket;
    if (!unlock_and_hand_over(pool)) drain_if_threadless(state);
}

// Offers the range to other threads, works on it, and waits until those that joined have left.
static void share_range(Pool *pool, Range *range) {
    PoolState *state = &pool->state;
    pthread_mutex_lock(&state->lock);
    range->pool = pool;
    range->next = state->ranges;
    state->ranges = range;
    unlock_and_wake(pool, range->open_slots);

    run_chunks(range, false);
    atomic_store_explicit(&range->owner_is_done, true, memory_order_release);

    pthread_mutex_lock(&state->lock);
    Range **link = &state->ranges;
    while (*link != range) link = &(*link)->next;
    *link = range->next;
    pthread_mutex_unlock(&state->lock);
    wait_for_joined(range);
}

void pool_run_range(Pool *pool, uint64_t count, uint64_t grain, RangeBody *body, void *data) {
    if (!count) return;
    grain = MAX(grain, 1);
    unsigned threads = MIN(pool->thread_count, (count - 1) / grain + 1);
    if (threads > 1) {
        share_range(
            pool, &(Range){body, data, count, grain, (uint64_t)threads * CHUNKS_PER_SHARE, .open_slots = threads - 1});
        return;
    }
    Worker *worker = current_worker();
    body(data, worker, 0, count);
    worker_trim(worker);
}

void pool_run_elastic_range(Pool *pool, ElasticRange plan, RangeBody *body, void *data) {
    share_range(pool, &(Range){body, data, plan.count, plan.chunk, UINT64_MAX, .max_threads = plan.max_threads,
                               .open_slots = plan.first_threads - 1});
}

RangeStatus pool_range_status(void) {
    const Range *range = current_range;
    uint64_t taken = MIN(atomic_load(&range->taken), range->count);
    return (RangeStatus){count_joined(range) + !range->owner_is_done, taken,
                         taken < range->count && range->count <= MIN(range->pool->thread_count, range->max_threads)};
}

// How many more threads the range has work for, up to `limit` in all. Requires the pool's lock.
static unsigned count_missing_threads(const Range *range, unsigned limit) {
    unsigned threads = 1 + count_joined(range) + range->open_slots;
    limit = MIN(limit, range->max_threads);
    return threads < limit && atomic_load(&range->taken) < range->count ? limit - threads : 0;
}

void pool_add_range_threads(unsigned threads) {
    Range *range = current_range;
    pthread_mutex_lock(&range->pool->state.lock);
    threads = MIN(threads, count_missing_threads(range, range->pool->thread_count));
    range->open_slots += threads;
    unlock_and_wake(range->pool, threads);
}

void pool_add_spare_thread(void) {
    Range *range = current_range;
    Pool *pool = range->pool;
    PoolState *state = &pool->state;
    unsigned limit = pool->thread_count + MAX_SPARE_THREADS;
    pthread_mutex_lock(&state->lock);
    state->due_ticket = state->last_ticket;
    if (!state->first && !range->open_slots && count_missing_threads(range, limit)) range->open_slots++;
    bool has_work = state->first || (range->open_slots && atomic_load(&range->taken) < range->count);
    // Tasks have spare threads of their own, so that a range which takes all it can does not starve them.
    if (has_work && !state->idle && state->started < limit + (state->first ? MAX_SPARE_THREADS : 0)) start_thread(pool);
    unlock_and_wake(pool, has_work);
}

unsigned pool_thread_count(const Pool *pool) { return pool->thread_count; }

static void reset(Pool *pool) { pool->state = (PoolState){.lock = PTHREAD_ADAPTIVE_MUTEX_INITIALIZER_NP}; }

Pool *pool_for_cores(const CoreSet *cores, unsigned thread_count) {
    pthread_mutex_lock(&pools_lock);
    Pool *pool = pools;
    while (pool && !(pool->thread_count == thread_count && !memcmp(&pool->cores, cores, sizeof *cores)))
        pool = pool->next;
    if (!pool && (pool = allocate_aligned(_Alignof(Pool), sizeof *pool))) {
        *pool = (Pool){.cores = *cores, .thread_count = thread_count, .next = pools};
        reset(pool);
        pools = pool;
    }
    pthread_mutex_unlock(&pools_lock);
    return pool;
}

// Runs before fork. Taking each pool's lock orders the writes of its exited threads before the child's reset of the
// same memory.
static void lock_pools(void) {
    pthread_mutex_lock(&pools_lock);
    for (Pool *pool = pools; pool; pool = pool->next) {
        pthread_mutex_lock(&pool->state.lock);
        pthread_mutex_unlock(&pool->state.lock);
    }
}

static void unlock_pools(void) { pthread_mutex_unlock(&pools_lock); }

// Runs in a forked child, which has none of the threads and must not run its parent's tasks.
static void reset_pools(void) {
    for (Pool *pool = pools; pool; pool = pool->next) reset(pool);
    is_forked_child = true;
    unlock_pools();
}

__attribute__((constructor(FORK_LOCKS_POOLS))) static void prepare_for_fork(void) {
    pthread_atfork(lock_pools, unlock_pools, reset_pools);
}
