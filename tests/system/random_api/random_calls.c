// A stress test in which several threads make random API calls, valid and invalid, and check the results and error
// codes against a model. WALK_SEED and WALK_STEPS choose the seed and the number of steps. A seed fixes each thread's
// choices, but not how the threads interleave.
#include "tests/system/random_api/harness/caller.h"

#include <pthread.h>
#include <unistd.h>

enum { THREAD_COUNT = 4, DEFAULT_STEPS = 4000, PATIENCE_MILLISECONDS = 60000 };

static const struct {
    void (*make)(Caller *, Store *), (*retire)(Caller *, Store *);
} kinds[STORE_KIND_COUNT] = {
    [BUFFER] = {make_buffer_store, retire_buffer_store},
    [IMAGE] = {make_image_store, retire_image_store},
    [POINTER] = {make_pointer_store, retire_pointer_store},
};

static unsigned long step_count;

static void *make_calls(void *data) {
    Caller *caller = data;
    for (size_t i = 0; i < OWN_QUEUE_COUNT; i++) caller->queues[i] = NEW(clCreateCommandQueue, context, device, 0);
    for (size_t kind = 0; kind < STORE_KIND_COUNT; kind++)
        for (size_t i = 0; i < STORE_COUNT; i++) kinds[kind].make(caller, &caller->stores[kind][i]);

    while (caller->step < step_count) take_random_step(caller);

    for (size_t kind = 0; kind < STORE_KIND_COUNT; kind++)
        for (size_t i = 0; i < STORE_COUNT; i++) kinds[kind].retire(caller, &caller->stores[kind][i]);
    finish_transfers(caller);
    for (size_t i = 0; i < OWN_QUEUE_COUNT; i++) OK(clReleaseCommandQueue(caller->queues[i]));
    return NULL;
}

static void CL_CALLBACK count_context_callback(cl_context ended, void *data) {
    (void)ended, (void)data;
    shared.callbacks_due--;
}

// The tally lies in the host's memory, so that it can be read once the context has gone.
static void create_shared_objects(cl_uint *tally) {
    shared.queues[0] = queue;
    shared.queues[1] = NEW(clCreateCommandQueue, context, device, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    const cl_queue_properties on_device[] = {
        CL_QUEUE_PROPERTIES, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL_QUEUE_ON_DEVICE | CL_QUEUE_ON_DEVICE_DEFAULT,
        0};
    shared.device_queue = NEW(clCreateCommandQueueWithProperties, context, device, on_device);
    shared.program = build_program(common_source, "-cl-std=CL3.0");
    shared.tally = NEW(clCreateBuffer, context, CL_MEM_USE_HOST_PTR, sizeof *tally, tally);
    cl_context foreign = NEW(clCreateContext, NULL, 1, &device, NULL, NULL);
    shared.foreign_event = NEW(clCreateUserEvent, foreign);
    OK(clReleaseContext(foreign));
    shared.callbacks_due = 1;
    OK(clSetContextDestructorCallback(context, count_context_callback, NULL));
}

// The context goes only when every command has ended and no object is left.
static void release_shared_objects(void) {
    if (shared.mailbox) OK(clReleaseEvent(shared.mailbox));
    OK(clReleaseEvent(shared.foreign_event));
    OK(clReleaseMemObject(shared.tally));
    OK(clReleaseProgram(shared.program));
    OK(clReleaseCommandQueue(shared.queues[1]));
    OK(clReleaseCommandQueue(shared.device_queue));
    stop_opencl();
    for (int waited = 0; shared.callbacks_due && waited < PATIENCE_MILLISECONDS; waited++) usleep(1000);
    CHECK(!shared.callbacks_due, "%ld callbacks never came", shared.callbacks_due);
}

static void run_callers(void) {
    static cl_uint tally;
    static Caller callers[THREAD_COUNT];
    pthread_t threads[THREAD_COUNT];
    unsigned seed = number_from_environment("WALK_SEED", 1);
    step_count = number_from_environment("WALK_STEPS", DEFAULT_STEPS);
    start_opencl();
    create_shared_objects(&tally);
    for (size_t i = 0; i < THREAD_COUNT; i++) {
        callers[i] = (Caller){.seed = seed, .state = (uint64_t)noise(seed) << 32 | noise(i), .step_name = "start"};
        assert_int_equal(pthread_create(&threads[i], NULL, make_calls, &callers[i]), 0);
    }
    for (size_t i = 0; i < THREAD_COUNT; i++) pthread_join(threads[i], NULL);
    release_shared_objects();
    assert_int_equal(tally, shared.expected_tally);
    printf("seed %u: %lu steps, %lu predicted refusals\n", seed, THREAD_COUNT * step_count, shared.refusals);
}

PROCESS_TEST(on_the_fast_path) { run_callers(); }

PROCESS_TEST(on_the_plain_executor, "WEFTCL_EXECUTOR=plain") { run_callers(); }
