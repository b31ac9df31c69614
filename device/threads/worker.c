// Keeps each thread's Worker in thread-local storage. Its stack and scratch memory are allocated on first use and freed
// when the thread exits. A thread of the host program may have a small stack, so it switches to the Worker's for each
// command.
#include "device/threads/worker.h"

#include "device/arch/cpu.h"
#include "device/machine/limits.h"
#include "device/threads/thread.h"
#include "support/allocate.h"

#include <pthread.h>
#include <sys/mman.h>
#include <sys/param.h>

enum {
    STACK_MAPPING = LIMIT_STACK_GUARD + LIMIT_STACK_SIZE,
    SMALLEST_SCRATCH = 1 << 20,
    MAX_IDLE_SCRATCH = 64 << 20,
    MAX_IDLE_STACKS = 256,
};

static _Thread_local Worker this_worker;
static pthread_key_t exit_key;
static bool has_exit_key;

static void free_worker(void *data) {
    Worker *worker = data;
    deallocate_pages(worker->scratch, worker->scratch_size);
    deallocate_pages(worker->stack, STACK_MAPPING);
    stacks_free(&worker->fibre_stacks);
    *worker = (Worker){0};
}

__attribute__((constructor)) static void create_exit_key(void) {
    has_exit_key = !pthread_key_create(&exit_key, free_worker);
}

static bool allocate_stack(Worker *worker) {
    if (!has_exit_key || pthread_setspecific(exit_key, worker)) return false;
    worker->stack = allocate_pages(STACK_MAPPING);
    if (!worker->stack) return false;
    mprotect(worker->stack, LIMIT_STACK_GUARD, PROT_NONE);
    // A huge page would cost two megabytes for the few kilobytes that most commands touch.
    madvise(worker->stack, STACK_MAPPING, MADV_NOHUGEPAGE);
    return true;
}

Worker *current_worker(void) { return &this_worker; }

void worker_begin_pool_thread(void) {
    this_worker.on_large_stack = this_worker.is_pool_thread = true;
    cpu_enter_float_mode(false);
}

void worker_end_pool_thread(void) { free_worker(&this_worker); }

bool worker_call(void (*function)(void *), void *data) {
    Worker *worker = &this_worker;
    if (!worker->on_large_stack && !worker->stack && !allocate_stack(worker)) return false;
    int cancellation = thread_defer_cancellation();
    FloatMode mode = cpu_enter_float_mode(false);
    if (worker->on_large_stack) {
        function(data);
    } else {
        worker->on_large_stack = true;
        cpu_call_on_stack(worker->stack + STACK_MAPPING, function, data);
        worker->on_large_stack = false;
    }
    cpu_restore_float_mode(mode);
    thread_restore_cancellation(cancellation);
    return true;
}

// Faults in the first pages. A masked vector access does not fault in a page that only its idle lanes reach, and it is
// very slow for as long as that page is missing.
static void prefault_scratch(Worker *worker, size_t size) {
    size = MIN(size, SMALLEST_SCRATCH);
    if (size <= worker->scratch_mapped) return;
    madvise(worker->scratch, size, MADV_POPULATE_WRITE); // only advice
    worker->scratch_mapped = size;
}

void *worker_scratch(Worker *worker, size_t size) {
    if (!worker->scratch || size > worker->scratch_size) {
        deallocate_pages(worker->scratch, worker->scratch_size);
        worker->scratch_size = MAX(size, SMALLEST_SCRATCH);
        worker->scratch = allocate_pages(worker->scratch_size);
        worker->scratch_mapped = 0;
    }
    if (worker->scratch) prefault_scratch(worker, size);
    return worker->scratch;
}

void worker_trim(Worker *worker) {
    Stacks *stacks = &worker->fibre_stacks;
    if (stacks->committed_count > MAX_IDLE_STACKS || stacks->committed_count * stacks->size > MAX_IDLE_SCRATCH)
        stacks_free(stacks);
    if (worker->scratch_size <= MAX_IDLE_SCRATCH) return;
    deallocate_pages(worker->scratch, worker->scratch_size);
    worker->scratch = NULL;
    worker->scratch_size = 0;
}
