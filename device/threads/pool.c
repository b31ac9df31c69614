// The pool. Waking a thread costs more than a small command does, so a submitted task wakes nobody: one idle thread,
// the watcher, looks in between short naps and starts what has been left waiting. When nothing comes, it sleeps too.
// After some seconds the threads end, since they would keep alive a process whose own threads have all ended.
#include "device/threads/pool.h"

#include "device/arch/cpu.h"
#include "device/threads/thread.h"
#include "support/allocate.h"
#include "support/futex.h"

#include <pthread.h>
#include <string.h>
#include <sys/param.h>

static const uint64_t sleep_nanoseconds = 3000000000;

enum {
    NAP_NANOSECONDS = 250000,
    NAPS_BEFORE_SLEEP = 8,
    CHUNKS_PER_SHARE = 4, // a chunk is this fraction of a thread's fair share of what is left
    MOST_SPARE_THREADS = 256,
    CACHE_LINE = 64,
};

typedef struct Range {
    RangeBody *body;
    void *data;
    uint64_t count, grain, divisor;
    Pool *pool;
    unsigned most_threads;
    struct Range *next;
    unsigned vacancies; // how many more threads may join
    atomic_int helpers; // how many are at work, besides the one that began it
    atomic_bool owner_is_done;
    _Alignas(CACHE_LINE) atomic_uint_least64_t taken;
} Range;

typedef enum Watcher { WATCHER_NONE, WATCHER_CALLED, WATCHER_PRESENT } Watcher;

// All that a forked child must forget.
typedef struct PoolState {
    pthread_mutex_t lock;
    Task *first, *last_of[PRIORITY_LOW - PRIORITY_HIGH + 1];
    Range *ranges;
    uint64_t last_ticket;
    uint64_t due_ticket; // tasks up to this one are to start now
    uint64_t seen_ticket;
    unsigned quiet_naps;
    unsigned started, idle;
    Watcher watcher;
    bool caller_is_draining;
    _Alignas(CACHE_LINE) atomic_int bell; // idle threads wait for it to change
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

static void *serve(void *data);

// Ranges

// False if none is left.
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
        if (!range->vacancies || atomic_load(&range->taken) >= range->count) continue;
        range->vacancies--;
        atomic_fetch_add(&range->helpers, 1);
        return range;
    }
    return NULL;
}

// Set in `helpers` once the range's owner sleeps.
enum { OWNER_SLEEPS = 1 << 30 };

static unsigned count_helpers(const Range *range) { return (unsigned)(atomic_load(&range->helpers) & ~OWNER_SLEEPS); }

static void help_with(Range *range, bool is_spare) {
    FloatMode mode = cpu_enter_float_mode(false);
    run_chunks(range, is_spare);
    cpu_restore_float_mode(mode);
    if (atomic_fetch_sub(&range->helpers, 1) == OWNER_SLEEPS + 1) wake_sleepers(&range->helpers, 1);
}

static void wait_for_helpers(Range *range) {
    int helpers = atomic_load(&range->helpers);
    while (helpers && spin_while_equal(&range->helpers, helpers)) helpers = atomic_load(&range->helpers);
    if (!helpers) return;
    atomic_fetch_or(&range->helpers, OWNER_SLEEPS);
    while ((helpers = atomic_load(&range->helpers)) != OWNER_SLEEPS) sleep_while_equal(&range->helpers, helpers, 0);
}

// Waking

static bool start_thread(Pool *pool) {
    if (!thread_start(serve, pool)) return false;
    pool->state.started++;
    pool->state.idle++;
    return true;
}

// Unlocks the pool and brings `count` threads to look at it: spinning ones, then sleeping ones, then new ones.
// False if the pool has no thread.
static bool unlock_and_wake(Pool *pool, unsigned count) {
    PoolState *state = &pool->state;
    int from_sleep = 0;
    if (count) {
        atomic_fetch_add(&state->bell, 1);
        int sleepers = atomic_load(&state->sleepers);
        from_sleep = MIN(sleepers, (int)count - ((int)state->idle - sleepers));
    }
    for (unsigned coming = state->idle; coming < count && state->started < pool->thread_count; coming++)
        if (!start_thread(pool)) break;
    bool has_threads = state->started;
    pthread_mutex_unlock(&state->lock);
    if (from_sleep > 0) wake_sleepers(&state->bell, from_sleep);
    return has_threads;
}

static bool has_due_task(const PoolState *state) { return state->first && state->first->ticket <= state->due_ticket; }

// Unlocks the pool, and sees to it that somebody will attend to the tasks that are left. False if nobody can.
static bool unlock_and_hand_over(Pool *pool) {
    PoolState *state = &pool->state;
    bool needs_watcher = state->first && state->watcher == WATCHER_NONE;
    if (needs_watcher) state->watcher = WATCHER_CALLED;
    return unlock_and_wake(pool, needs_watcher || has_due_task(state));
}

// The pool's threads

static Task **last_of(PoolState *state, Priority priority) { return &state->last_of[priority - PRIORITY_HIGH]; }

// A task that overtakes others is due as soon as they are.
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

typedef enum Awakening { AWAKE_BY_BELL, AWAKE_BY_ITSELF, AWAKE_FOR_NOTHING } Awakening;

// Called and returns with the pool locked.
static Awakening rest(PoolState *state, bool spin_first) {
    if (state->first || state->seen_ticket != state->last_ticket) state->quiet_naps = 0;
    bool watching = state->watcher != WATCHER_PRESENT && state->quiet_naps < NAPS_BEFORE_SLEEP;
    if (watching) {
        state->watcher = WATCHER_PRESENT;
        state->seen_ticket = state->last_ticket;
    }
    int bell = atomic_load(&state->bell);
    state->idle++;
    pthread_mutex_unlock(&state->lock);

    bool slept_out = false;
    if (!spin_first || !spin_while_equal(&state->bell, bell)) {
        atomic_fetch_add(&state->sleepers, 1);
        slept_out = sleep_while_equal(&state->bell, bell, watching ? NAP_NANOSECONDS : sleep_nanoseconds);
        atomic_fetch_sub(&state->sleepers, 1);
    }

    pthread_mutex_lock(&state->lock);
    state->idle--;
    if (watching) {
        state->watcher = WATCHER_NONE;
        state->quiet_naps++;
        state->due_ticket = MAX(state->due_ticket, state->seen_ticket);
    }
    if (atomic_load(&state->bell) != bell) return AWAKE_BY_BELL;
    return slept_out && !watching && !state->first ? AWAKE_FOR_NOTHING : AWAKE_BY_ITSELF;
}

// A forked child may have been given other cores than its parent, whose device it inherits.
static void keep_to_cores(const CoreSet *cores) {
    CoreSet allowed = is_forked_child ? cores_of_process() : *cores, common = cores_in_common(cores, &allowed);
    cores_confine_thread(cores_count(&common) ? &common : &allowed);
}

static void *serve(void *data) {
    Pool *pool = data;
    PoolState *state = &pool->state;
    pthread_setname_np(pthread_self(), "weftcl-worker");
    keep_to_cores(&pool->cores);
    worker_begin_own_thread();

    pthread_mutex_lock(&state->lock);
    state->idle--;
    bool ran_task = false; // what a task made ready, its thread goes on with at once
    for (Awakening awakening = AWAKE_BY_ITSELF; awakening != AWAKE_FOR_NOTHING;) {
        if (state->watcher == WATCHER_CALLED) state->watcher = WATCHER_NONE;
        Range *range = join_range(state);
        bool takes_task = !range && state->first && (ran_task || has_due_task(state));
        if (range || takes_task) {
            Task *task = takes_task ? unlink_task(state, state->first) : NULL;
            bool is_spare = range && count_helpers(range) >= pool->thread_count;
            unlock_and_hand_over(pool);
            if (task)
                task->run(task);
            else
                help_with(range, is_spare);
            pthread_mutex_lock(&state->lock);
            awakening = AWAKE_BY_BELL;
        } else if (state->started > pool->thread_count && !state->first) {
            break;
        } else {
            awakening = rest(state, awakening == AWAKE_BY_BELL);
        }
        ran_task = takes_task;
    }
    state->started--;
    pthread_mutex_unlock(&state->lock);
    worker_end_own_thread();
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

// One caller at a time stands in for the threads that could not be created.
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

static void share_range(Pool *pool, Range *range) {
    PoolState *state = &pool->state;
    pthread_mutex_lock(&state->lock);
    range->pool = pool;
    range->next = state->ranges;
    state->ranges = range;
    unlock_and_wake(pool, range->vacancies);

    run_chunks(range, false);
    atomic_store_explicit(&range->owner_is_done, true, memory_order_release);

    pthread_mutex_lock(&state->lock);
    Range **link = &state->ranges;
    while (*link != range) link = &(*link)->next;
    *link = range->next;
    pthread_mutex_unlock(&state->lock);
    wait_for_helpers(range);
}

void pool_run_range(Pool *pool, uint64_t count, uint64_t grain, RangeBody *body, void *data) {
    if (!count) return;
    grain = MAX(grain, 1);
    unsigned threads = MIN(pool->thread_count, (count - 1) / grain + 1);
    if (threads > 1) {
        share_range(pool,
                    &(Range){body, data, count, grain, (uint64_t)threads * CHUNKS_PER_SHARE, .vacancies = threads - 1});
        return;
    }
    Worker *worker = current_worker();
    body(data, worker, 0, count);
    worker_trim(worker);
}

void pool_run_open_range(Pool *pool, OpenRange shape, RangeBody *body, void *data) {
    share_range(pool, &(Range){body, data, shape.count, shape.chunk, UINT64_MAX, .most_threads = shape.most_threads,
                               .vacancies = shape.first_threads - 1});
}

RangeStatus pool_range_status(void) {
    const Range *range = current_range;
    uint64_t taken = MIN(atomic_load(&range->taken), range->count);
    return (RangeStatus){count_helpers(range) + !range->owner_is_done, taken,
                         taken < range->count && range->count <= MIN(range->pool->thread_count, range->most_threads)};
}

// How many more threads the range has work for, up to `limit` in all. Requires the pool's lock.
static unsigned room_in(const Range *range, unsigned limit) {
    unsigned threads = 1 + count_helpers(range) + range->vacancies;
    limit = MIN(limit, range->most_threads);
    return threads < limit && atomic_load(&range->taken) < range->count ? limit - threads : 0;
}

void pool_widen_range(unsigned threads) {
    Range *range = current_range;
    pthread_mutex_lock(&range->pool->state.lock);
    threads = MIN(threads, room_in(range, range->pool->thread_count));
    range->vacancies += threads;
    unlock_and_wake(range->pool, threads);
}

void pool_add_spare_thread(void) {
    Range *range = current_range;
    Pool *pool = range->pool;
    PoolState *state = &pool->state;
    unsigned limit = pool->thread_count + MOST_SPARE_THREADS;
    pthread_mutex_lock(&state->lock);
    state->due_ticket = state->last_ticket;
    if (!state->first && !range->vacancies && room_in(range, limit)) range->vacancies++;
    bool has_work = state->first || (range->vacancies && atomic_load(&range->taken) < range->count);
    // Tasks have spare threads of their own, so that a range which takes all it can does not starve them.
    if (has_work && !state->idle && state->started < limit + (state->first ? MOST_SPARE_THREADS : 0))
        start_thread(pool);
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

// Passing through a pool's lock orders what its ended threads did before what the child overwrites.
static void lock_pools(void) {
    pthread_mutex_lock(&pools_lock);
    for (Pool *pool = pools; pool; pool = pool->next) {
        pthread_mutex_lock(&pool->state.lock);
        pthread_mutex_unlock(&pool->state.lock);
    }
}

static void unlock_pools(void) { pthread_mutex_unlock(&pools_lock); }

// A child has none of the threads, and the tasks were its parent's.
static void reset_pools(void) {
    for (Pool *pool = pools; pool; pool = pool->next) reset(pool);
    is_forked_child = true;
    unlock_pools();
}

__attribute__((constructor)) static void prepare_for_fork(void) {
    pthread_atfork(lock_pools, unlock_pools, reset_pools);
}
