// Lends memory to tiles, and spreads them over the cores if that is worth waking them for.
#include "device/launch.h"

#include "device/cpu.h"
#include "device/fibres.h"
#include "device/limits.h"
#include "device/pipe.h"
#include "device/printf.h"
#include "device/settings.h"
#include "device/thread.h"
#include "device/tiles.h"
#include "device/worker.h"

#include <string.h>
#include <sys/param.h>

// About what it costs to wake a thread. No less work than this is handed to one.
enum { GRAIN_NANOSECONDS = 10000 };

typedef struct Run {
    const Launch *launch;
    uint64_t first_tile; // of the range that the pool is given
    uint64_t private_offset, private_size;
    Checker *checker; // or NULL
    bool is_timed;
    _Atomic uint64_t busy_nanoseconds;
    atomic_bool lacked_memory;
} Run;

uint64_t launch_group_limit(uint64_t private_size) {
    uint64_t items = device_limits()->group_size;
    while (items && private_size > LIMIT_PRIVATE_MEMORY / items) items /= 2;
    return items;
}

static uint64_t private_size_of_tile(const WeftLaunch *grid, const WeftCode *code) {
    if (code->flags & WEFT_CODE_PLAIN) return fibres_record_size(grid);
    uint64_t items = 1;
    for (uint32_t d = 0; d < 3; d++)
        items *= d == code->lane_dimension ? roundup(grid->tile_size[d], code->width) : grid->tile_size[d];
    return code->private_size + items * code->item_size;
}

static void run_guarded_tiles(const WeftCode *code, const WeftLaunch *grid, WeftWorker *memory, uint64_t first,
                              uint64_t count) {
    for (uint64_t tile = first; tile < first + count && !launch_must_stop(grid); tile++) {
        if (grid->safeguards & WEFT_ZERO_LOCAL) memset(memory->local_memory, 0, memory->local_size);
        code->run(grid, memory, tile, 1);
    }
}

// Scratch memory holds slack, local memory, slack, private memory and slack.
static void run_tiles(void *data, Worker *worker, uint64_t first, uint64_t count) {
    Run *run = data;
    const Launch *launch = run->launch;
    unsigned char *scratch = worker_scratch(worker, run->private_offset + run->private_size + WEFT_SLACK);
    if (!scratch) {
        run->lacked_memory = true;
        return;
    }
    WeftWorker memory = {scratch + WEFT_SLACK, launch->local_size, scratch + run->private_offset, run->private_size, 0};
    const WeftCode *code = launch->native->code;
    bool flushes = code->flags & WEFT_CODE_FLUSHES_SUBNORMALS;
    uint64_t start = run->is_timed ? clock_now() : 0;
    FloatMode mode = flushes ? cpu_enter_float_mode(true) : 0;
    first += run->first_tile;
    if (!(code->flags & WEFT_CODE_PLAIN) && launch->grid.safeguards)
        run_guarded_tiles(code, &launch->grid, &memory, first, count);
    else if (!(code->flags & WEFT_CODE_PLAIN))
        code->run(&launch->grid, &memory, first, count);
    else if (!fibres_run_groups((const WeftPlainCode *)code, &launch->grid, &memory, &worker->fibre_stacks,
                                run->checker, first, count))
        run->lacked_memory = true;
    if (flushes) cpu_restore_float_mode(mode);
    if (run->is_timed) atomic_fetch_add_explicit(&run->busy_nanoseconds, clock_now() - start, memory_order_relaxed);
}

static uint64_t tiles_in_grain(float tile_nanoseconds) {
    return tile_nanoseconds > 0 ? (uint64_t)(GRAIN_NANOSECONDS / MAX(tile_nanoseconds, 1)) + 1 : 1;
}

// A grid's size says little about its cost, so the last launch's time decides. Arguments can make a cheap kernel
// costly, so one that was cheap has to show with its first tile that it still is.
static void spread_tiles(Run *run, Pool *pool, uint64_t tiles) {
    NativeCode *native = run->launch->native;
    const uint64_t *size = run->launch->grid.global_size;
    float items = (float)(size[0] * size[1] * size[2]);
    float item_nanoseconds = atomic_load_explicit(&native->item_nanoseconds, memory_order_relaxed);
    uint64_t grain = tiles_in_grain(item_nanoseconds * items / (float)tiles);
    run->is_timed = true;
    if (grain >= tiles) {
        pool_run_range(pool, 1, 1, run_tiles, run);
        run->first_tile = 1;
        grain = MIN(grain, tiles_in_grain((float)run->busy_nanoseconds));
    }
    if (native->code->flags & WEFT_CODE_PLAIN)
        grain = MAX(grain, howmany(tiles, fibres_thread_limit(&run->launch->grid)));
    pool_run_range(pool, tiles - run->first_tile, grain, run_tiles, run);
    atomic_store_explicit(&native->item_nanoseconds, (float)run->busy_nanoseconds / items, memory_order_relaxed);
}

bool launch_run(Launch *launch, Pool *pool) {
    const WeftCode *code = launch->native->code;
    bool is_debugged = launch->native->is_debugged;
    bool is_serial = launch->checked || (is_debugged && !setting_has(SETTING_DEBUG_THREADS, "all"));
    unsigned cores = is_serial ? 1 : pool_thread_count(pool);
    uint64_t tiles = choose_tiles(&launch->grid, code, cores);
    launch->grid.safeguards = launch->native->safeguards;
    launch->grid.must_stop = launch->native->must_stop;
    Run run = {.launch = launch,
               .private_offset = WEFT_SLACK + roundup(launch->local_size, WEFT_ALIGNMENT) + WEFT_SLACK,
               .private_size = private_size_of_tile(&launch->grid, code)};
    if (launch->checked && !(run.checker = check_begin(launch->checked, (const WeftPlainCode *)code, &launch->grid)))
        return false;
    PrintfOutput output;
    printf_begin(&output, is_debugged);
    launch->grid.services = &output.services;
    launch->grid.pipes = &pipe_services;
    if (tiles > 1 && cores > 1)
        spread_tiles(&run, pool, tiles);
    else
        pool_run_range(pool, tiles, tiles, run_tiles, &run);
    printf_end(&output);
    if (run.checker) check_end(run.checker);
    launch->grid.services = NULL;
    return !run.lacked_memory;
}
