// Runs a kernel launch: cuts the grid into tiles (work-groups, or larger boxes of work-items), decides how many threads
// to use, gives each thread local and private memory, and calls the kernel's code for the thread's tiles. That call is
// direct, or goes through the packet scheduler if work-items may wait for one another, or through the plain executor.
//
// Waking a thread takes longer than many launches do. So launches are timed, and the time of a kernel's last launch
// sets the grain of its next: the fewest tiles that are worth a thread. More threads join if a launch proves long.
#include "device/launch/launch.h"

#include "device/arch/cpu.h"
#include "device/launch/tiles.h"
#include "device/machine/limits.h"
#include "device/plain/fibres.h"
#include "device/services/pipe.h"
#include "device/services/printf.h"
#include "device/threads/thread.h"
#include "device/threads/worker.h"
#include "device/waiting/packet_scheduler.h"
#include "support/settings.h"

#include <limits.h>
#include <string.h>
#include <sys/param.h>

// About what it costs to wake a thread, and so the least work that one is given.
enum { GRAIN_NANOSECONDS = 10000 };
// Chunk sizes for code that may wait. A launch with few tiles hands them out one by one. A larger one uses chunks of
// CHUNK_ITEMS work-items, so that threads seldom contend for the counter. The number of chunks is bounded, so that a
// vast launch still ends soon when it is told to stop.
enum { FEW_TILES = 256, CHUNK_ITEMS = 1024, MAX_CHUNKS = 1 << 18 };

typedef struct Run {
    const Launch *launch;
    uint64_t first_tile; // of the range that the pool is given
    uint64_t private_offset, private_size;
    Checker *checker; // or NULL
    Stall stall;
    atomic_bool may_add_threads; // it started on fewer threads than it may have
    _Atomic uint64_t busy_nanoseconds;
    atomic_bool lacked_memory;
} Run;

uint64_t launch_private_limit(void) { return MIN(LIMIT_PRIVATE_MEMORY, device_limits()->allocation_size); }

uint64_t launch_group_limit(uint64_t private_size) {
    uint64_t items = private_size > launch_private_limit() ? 0 : device_limits()->group_size;
    while (items && private_size > device_limits()->allocation_size / items) items /= 2;
    return items;
}

static uint64_t private_size_of_tile(const WeftLaunch *grid, const WeftCode *code) {
    if (code->flags & WEFT_CODE_PLAIN) return fibres_record_size(grid);
    uint64_t items = 1;
    for (uint32_t d = 0; d < 3; d++)
        items *= d == code->lane_dimension ? roundup(grid->tile_size[d], code->width) : grid->tile_size[d];
    return code->private_size + items * code->item_size;
}

static uint64_t private_size_of_launch(const Launch *launch) {
    const Comparison *comparison = launch->comparison;
    if (!comparison) return private_size_of_tile(&launch->grid, launch->native->code);
    return MAX(private_size_of_tile(&launch->grid, comparison->codes[0]),
               private_size_of_tile(&launch->grid, comparison->codes[1]));
}

static void run_in_comparison(const Launch *launch, WeftWorker *memory, uint64_t first, uint64_t end) {
    for (uint64_t count; first < end; first += count) {
        count = end - first;
        unsigned side = comparison_next(launch->comparison, first, &count);
        uint64_t start = clock_now();
        launch->comparison->codes[side]->run(&launch->grid, memory, first, count);
        comparison_record(launch->comparison, side, count, clock_now() - start);
    }
}

static bool run_packets(Run *run, WeftWorker *memory, uint64_t first, uint64_t count) {
    const WeftCode *code = run->launch->native->code;
    const WeftLaunch *grid = &run->launch->grid;
    if (code->flags & WEFT_CODE_MAY_WAIT) return run_waiting_tiles(code, grid, memory, &run->stall, first, count);
    if (run->launch->comparison)
        run_in_comparison(run->launch, memory, first, first + count);
    else
        code->run(grid, memory, first, count);
    return true;
}

// Applies the context's safeguards, which needs one call for each tile.
static bool run_guarded_tiles(Run *run, WeftWorker *memory, uint64_t first, uint64_t count) {
    const WeftLaunch *grid = &run->launch->grid;
    for (uint64_t tile = first; tile < first + count && !launch_must_stop(grid); tile++) {
        if (grid->safeguards & WEFT_ZERO_LOCAL) memset(memory->local_memory, 0, memory->local_size);
        if (!run_packets(run, memory, tile, 1)) return false;
    }
    return true;
}

// Also brings in the remaining threads, once a launch that began on few has proved to be long.
static void add_busy_time(Run *run, uint64_t nanoseconds) {
    nanoseconds += atomic_fetch_add_explicit(&run->busy_nanoseconds, nanoseconds, memory_order_relaxed);
    if (nanoseconds > (uint64_t)2 * GRAIN_NANOSECONDS && run->may_add_threads &&
        atomic_exchange(&run->may_add_threads, false))
        pool_add_range_threads(UINT_MAX);
}

// The body of the pool's range. Scratch memory holds padding, local memory, padding, private memory and padding.
static void run_tiles(void *data, Worker *worker, uint64_t first, uint64_t count) {
    Run *run = data;
    const Launch *launch = run->launch;
    unsigned char *scratch = worker_scratch(worker, run->private_offset + run->private_size + WEFT_PADDING);
    if (!scratch) {
        run->lacked_memory = true;
        return;
    }
    WeftWorker memory = {.local_memory = scratch + WEFT_PADDING,
                         .local_size = launch->local_size,
                         .private_memory = scratch + run->private_offset,
                         .private_size = run->private_size};
    const WeftCode *code = launch->native->code;
    bool flushes = code->flags & WEFT_CODE_FLUSHES_SUBNORMALS;
    uint64_t start = clock_now();
    FloatMode mode = flushes ? cpu_enter_float_mode(true) : 0;
    first += run->first_tile;
    bool had_memory;
    if (code->flags & WEFT_CODE_PLAIN)
        had_memory = fibres_run_groups(&(FibreRun){(const WeftPlainCode *)code, &launch->grid, &memory,
                                                   &worker->fibre_stacks, &run->stall, run->checker},
                                       first, count);
    else
        had_memory = (launch->grid.safeguards ? run_guarded_tiles : run_packets)(run, &memory, first, count);
    if (!had_memory) run->lacked_memory = true;
    if (flushes) cpu_restore_float_mode(mode);
    add_busy_time(run, clock_now() - start);
}

static uint64_t tiles_in_grain(float tile_nanoseconds) {
    return tile_nanoseconds > 0 ? (uint64_t)(GRAIN_NANOSECONDS / MAX(tile_nanoseconds, 1)) + 1 : 1;
}

// Each thread needs the private memory of a whole group, and on the plain executor a stack for each work-item.
static unsigned thread_limit(const Run *run) {
    const WeftCode *code = run->launch->native->code;
    uint64_t memory = device_limits()->memory_size;
    if (run->checker) return 1;
    uint64_t limit = code->flags & WEFT_CODE_PLAIN
                         ? fibres_thread_limit((const WeftPlainCode *)code, &run->launch->grid, memory)
                         : memory / (run->private_offset + run->private_size);
    return (unsigned)MAX(1, MIN(limit, UINT_MAX));
}

// More threads join if the launch turns out to be long, or stalls.
static void spread_waiting_tiles(Run *run, Pool *pool, uint64_t tiles, uint64_t grain, unsigned cores) {
    const uint64_t *size = run->launch->grid.tile_size;
    uint64_t chunk = MIN(howmany(CHUNK_ITEMS, size[0] * size[1] * size[2]), tiles / FEW_TILES + (tiles < FEW_TILES));
    ElasticRange range = {.count = tiles, .chunk = MAX(chunk, tiles / MAX_CHUNKS), .max_threads = thread_limit(run)};
    range.first_threads = (unsigned)MIN(MIN(cores, range.max_threads), (tiles - 1) / grain + 1);
    run->may_add_threads = range.first_threads < MIN(cores, tiles);
    pool_run_elastic_range(pool, range, run_tiles, run);
}

// New arguments can make a cheap kernel costly. So if the whole launch is expected to fit in one grain, its first tile
// is run and timed before that is believed.
static void spread_independent_tiles(Run *run, Pool *pool, uint64_t tiles, uint64_t grain) {
    if (grain >= tiles) {
        pool_run_range(pool, 1, 1, run_tiles, run);
        run->first_tile = 1;
        grain = MIN(grain, tiles_in_grain((float)run->busy_nanoseconds));
    }
    pool_run_range(pool, tiles - run->first_tile, MAX(grain, (tiles - 1) / thread_limit(run) + 1), run_tiles, run);
}

// A grid's size says little about its cost, so the last launch's time decides how many threads start. But if the groups
// can observe one another and there is a core for each, each gets a thread.
static void spread_tiles(Run *run, Pool *pool, uint64_t tiles, unsigned cores) {
    NativeCode *native = run->launch->native;
    const uint64_t *size = run->launch->grid.global_size, *groups = run->launch->grid.group_count;
    float items = (float)(size[0] * size[1] * size[2]);
    float item_nanoseconds = atomic_load_explicit(&native->item_nanoseconds, memory_order_relaxed);
    bool runs_at_once =
        native->code->flags & WEFT_CODE_OBSERVES_OTHER_GROUPS && groups[0] * groups[1] * groups[2] <= cores;
    uint64_t grain = runs_at_once ? 1 : tiles_in_grain(item_nanoseconds * items / (float)tiles);
    if (native->code->flags & WEFT_CODE_MAY_WAIT)
        spread_waiting_tiles(run, pool, tiles, grain, cores);
    else
        spread_independent_tiles(run, pool, tiles, grain);
    atomic_store_explicit(&native->item_nanoseconds, (float)run->busy_nanoseconds / items, memory_order_relaxed);
}

bool launch_run(Launch *launch, Pool *pool) {
    const WeftCode *code = launch->native->code;
    bool is_debugged = launch->native->is_debugged;
    bool is_serial = launch->checked || (is_debugged && !setting_has(SETTING_DEBUG_THREADS, "all"));
    unsigned cores = is_serial ? 1 : pool_thread_count(pool);
    uint64_t tiles = launch->comparison ? comparison_begin(launch->comparison, &launch->grid, cores)
                                        : choose_tiles(&launch->grid, code, cores);
    launch->grid.safeguards = launch->native->safeguards;
    launch->grid.must_stop = launch->native->must_stop;
    Run run = {.launch = launch,
               .private_offset = WEFT_PADDING + roundup(launch->local_size, WEFT_ALIGNMENT) + WEFT_PADDING,
               .private_size = private_size_of_launch(launch),
               .stall = STALL_INITIALIZER};
    if (launch->checked && !(run.checker = check_begin(launch->checked, (const WeftPlainCode *)code, &launch->grid)))
        return false;
    PrintfOutput output;
    printf_begin(&output, is_debugged);
    launch->grid.services = &output.services;
    launch->grid.pipes = &pipe_services;
    if (code->flags & WEFT_CODE_MAY_WAIT || (tiles > 1 && cores > 1))
        spread_tiles(&run, pool, tiles, cores);
    else
        pool_run_range(pool, tiles, tiles, run_tiles, &run);
    printf_end(&output);
    if (run.checker) check_end(run.checker);
    launch->grid.services = NULL;
    launch->nanoseconds = run.busy_nanoseconds;
    return !run.lacked_memory;
}
