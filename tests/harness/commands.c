// Enqueues native kernels and fills for the tests of queues and events, and waits for them without calling the driver.
#include "tests/harness/commands.h"

#include <sched.h>
#include <unistd.h>

cl_command_queue make_queue(cl_command_queue_properties properties) {
    return NEW(clCreateCommandQueue, context, device, properties);
}

typedef struct {
    void (*function)(void *);
    void *data;
} Call;

static void make_call(void *arguments) {
    const Call *call = arguments;
    call->function(call->data);
}

cl_event enqueue_call(cl_command_queue on, void (*function)(void *), void *data, cl_event after) {
    Call call = {function, data};
    cl_event event;
    OK(clEnqueueNativeKernel(on, make_call, &call, sizeof call, 0, NULL, NULL, after != NULL, after ? &after : NULL,
                             &event));
    return event;
}

void note_cores(void *cores) { sched_getaffinity(0, sizeof(cpu_set_t), cores); }

static void add_one(void *counter) { atomic_fetch_add((atomic_int *)counter, 1); }

cl_event enqueue_count(cl_command_queue on, atomic_int *counter, cl_event after) {
    return enqueue_call(on, add_one, counter, after);
}

cl_int try_fill(cl_command_queue on, cl_mem buffer, cl_uint value, cl_event after) {
    return clEnqueueFillBuffer(on, buffer, &value, sizeof value, 0, sizeof value, after != NULL, after ? &after : NULL,
                               NULL);
}

cl_uint first_word(cl_mem buffer) {
    cl_uint word;
    read_buffer(buffer, &word, sizeof word);
    return word;
}

void CL_CALLBACK count_destroyed_context(cl_context gone, void *counter) {
    (void)gone;
    add_one(counter);
}

void await_count(atomic_int *counter, int count) {
    for (int waited = 0; *counter < count && waited < PATIENCE_SECONDS * 1000; waited++) usleep(1000);
    assert_int_equal(*counter, count);
}

void pause_briefly(void) { usleep(20000); }
