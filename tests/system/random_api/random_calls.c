// A stress test in which several threads make random API calls, valid and invalid, and check the results and error
// codes against a model. WALK_SEED and WALK_STEPS choose the seed and the number of steps. A seed fixes each thread's
// choices, but not how the threads interleave.
#include "tests/system/random_api/harness/caller.h"

#include <pthread.h>
#include <unistd.h>

enum { THREAD_COUNT = 4, DEFAULT_STEPS = 4000, PATIENCE_MILLISECONDS = 60000 };

static const struct {
    void (*make)(Walker *, Store *), (*retire)(Walker *, Store *);
} kinds[STORE_KIND_COUNT] = {
    [BUFFER] = {make_buffer_store, retire_buffer_store},
    [IMAGE] = {make_image_store, retire_image_store},
    [POINTER] = {make_pointer_store, retire_pointer_store},
};

static unsigned long step_count;

static void *walk(void *data) {
    Walker *walker = data;
    for (size_t i = 0; i < OWN_QUEUE_COUNT; i++) walker->queues[i] = NEW(clCreateCommandQueue, context, device, 0);
    for (size_t kind = 0; kind < STORE_KIND_COUNT; kind++)
        for (size_t i = 0; i < STORE_COUNT; i++) kinds[kind].make(walker, &walker->stores[kind][i]);

    while (walker->step < step_count) take_random_step(walker);

    for (size_t kind = 0; kind < STORE_KIND_COUNT; kind++)
        for (size_t i = 0; i < STORE_COUNT; i++) kinds[kind].retire(walker, &walker->stores[kind][i]);
    settle_transfers(walker);
    for (size_t i = 0; i < OWN_QUEUE_COUNT; i++) OK(clReleaseCommandQueue(walker->queues[i]));
    return NULL;
}

static void CL_CALLBACK count_context_callback(cl_context ended, void *data) {
    (void)ended, (void)data;
    commons.callbacks_due--;
}

// The tally lies in the host's memory, so that it can be read once the context has gone.
static void open_commons(cl_uint *tally) {
    commons.queues[0] = queue;
    commons.queues[1] = NEW(clCreateCommandQueue, context, device, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    const cl_queue_properties on_device[] = {
        CL_QUEUE_PROPERTIES, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL_QUEUE_ON_DEVICE | CL_QUEUE_ON_DEVICE_DEFAULT,
        0};
    commons.device_queue = NEW(clCreateCommandQueueWithProperties, context, device, on_device);
    commons.program = build_program(common_source, "-cl-std=CL3.0");
    commons.tally = NEW(clCreateBuffer, context, CL_MEM_USE_HOST_PTR, sizeof *tally, tally);
    cl_context foreign = NEW(clCreateContext, NULL, 1, &device, NULL, NULL);
    commons.foreign_event = NEW(clCreateUserEvent, foreign);
    OK(clReleaseContext(foreign));
    commons.callbacks_due = 1;
    OK(clSetContextDestructorCallback(context, count_context_callback, NULL));
}

// The context goes only when every command has ended and no object is left.
static void close_commons(void) {
    if (commons.mailbox) OK(clReleaseEvent(commons.mailbox));
    OK(clReleaseEvent(commons.foreign_event));
    OK(clReleaseMemObject(commons.tally));
    OK(clReleaseProgram(commons.program));
    OK(clReleaseCommandQueue(commons.queues[1]));
    OK(clReleaseCommandQueue(commons.device_queue));
    stop_opencl();
    for (int waited = 0; commons.callbacks_due && waited < PATIENCE_MILLISECONDS; waited++) usleep(1000);
    CHECK(!commons.callbacks_due, "%ld callbacks never came", commons.callbacks_due);
}

static void walk_together(void) {
    static cl_uint tally;
    static Walker walkers[THREAD_COUNT];
    pthread_t threads[THREAD_COUNT];
    unsigned seed = number_from_environment("WALK_SEED", 1);
    step_count = number_from_environment("WALK_STEPS", DEFAULT_STEPS);
    start_opencl();
    open_commons(&tally);
    for (size_t i = 0; i < THREAD_COUNT; i++) {
        walkers[i] = (Walker){.seed = seed, .state = (uint64_t)noise(seed) << 32 | noise(i), .step_name = "start"};
        assert_int_equal(pthread_create(&threads[i], NULL, walk, &walkers[i]), 0);
    }
    for (size_t i = 0; i < THREAD_COUNT; i++) pthread_join(threads[i], NULL);
    close_commons();
    assert_int_equal(tally, commons.expected_tally);
    printf("seed %u: %lu steps, %lu predicted refusals\n", seed, THREAD_COUNT * step_count, commons.refusals);
}

PROCESS_TEST(on_the_fast_path) { walk_together(); }

PROCESS_TEST(on_the_plain_executor, "WEFTCL_EXECUTOR=plain") { walk_together(); }
