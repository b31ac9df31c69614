// The random API test's step that records commands on two buffers, and replays them with an argument changed in
// between.
#include "tests/system/random_api/harness/caller.h"

enum { MOST_COMMANDS = 5, FACTOR_INDEX = 2 };

typedef struct {
    enum { FILL, COPY, SCRAMBLE, ACTION_COUNT } action;
    Store *to, *from;
    Span span; // in both stores
    cl_uint value;
    cl_mutable_command_khr handle; // of a SCRAMBLE
} Recorded;

typedef struct {
    cl_command_buffer_khr handle;
    Recorded commands[MOST_COMMANDS];
    size_t count;
    cl_sync_point_khr latest;
} Recording;

static cl_int record_scramble(Recording *recording, Recorded *command, const cl_sync_point_khr *after) {
    cl_kernel kernel = NEW(clCreateKernel, shared.program, "scramble");
    set_store_argument(kernel, 0, command->to);
    set_store_argument(kernel, 1, command->from);
    ARG(kernel, FACTOR_INDEX, command->value);
    size_t first = command->span.offset / sizeof(cl_uint), count = command->span.size / sizeof(cl_uint);
    cl_int result = EXTENSION(clCommandNDRangeKernelKHR)(recording->handle, NULL, NULL, kernel, 1, &first, &count, NULL,
                                                         after != NULL, after, &recording->latest, &command->handle);
    OK(clReleaseKernel(kernel));
    return result;
}

static cl_int record(Recording *recording, Recorded *command) {
    cl_sync_point_khr previous = recording->latest, *after = recording->count ? &previous : NULL;
    Span span = command->span;
    if (command->action == SCRAMBLE) return record_scramble(recording, command, after);
    if (command->action == FILL)
        return EXTENSION(clCommandFillBufferKHR)(recording->handle, NULL, NULL, command->to->handle, &command->value,
                                                 sizeof command->value, span.offset, span.size, after != NULL, after,
                                                 &recording->latest, NULL);
    return EXTENSION(clCommandCopyBufferKHR)(recording->handle, NULL, NULL, command->from->handle, command->to->handle,
                                             span.offset, span.offset, span.size, after != NULL, after,
                                             &recording->latest, NULL);
}

static void record_random_command(Caller *caller, Recording *recording, Store *to, Store *from) {
    Recorded command = {random_below(caller, ACTION_COUNT), to, from, .value = 2 * random_below(caller, 1000) + 1};
    size_t limit = command.action == FILL || to->size < from->size ? to->size : from->size;
    command.span = random_span(caller, limit, sizeof(cl_uint));
    if (is_outside(command.span, limit) && command.action == SCRAMBLE) return;
    AllowedErrors errors = {0};
    allow_error_if(&errors, is_outside(command.span, limit), CL_INVALID_VALUE);
    if (check_status(caller, &errors, record(recording, &command))) recording->commands[recording->count++] = command;
}

static void apply_to_model(const Recorded *command) {
    cl_uint *to = (cl_uint *)command->to->model, *from = (cl_uint *)command->from->model, value = command->value;
    size_t first = command->span.offset / sizeof *to;
    for (size_t i = first; i < first + command->span.size / sizeof *to; i++)
        to[i] = command->action == FILL ? value : command->action == COPY ? from[i] : to[i] * value + from[i] + i;
}

// Replays that are already enqueued keep the old factor.
static void change_factor(const Recording *recording, Recorded *command) {
    command->value += 2;
    cl_mutable_dispatch_arg_khr argument = {FACTOR_INDEX, sizeof command->value, &command->value};
    const void *change = &(cl_mutable_dispatch_config_khr){command->handle, .num_args = 1, .arg_list = &argument};
    cl_command_buffer_update_type_khr type = CL_STRUCTURE_TYPE_MUTABLE_DISPATCH_CONFIG_KHR;
    OK(EXTENSION(clUpdateMutableCommandsKHR)(recording->handle, 1, &type, &change));
}

STEP(record_and_replay, 3) {
    Store *first = any_store(caller, BUFFER), *stores[] = {first, another_store(caller, BUFFER, first)};
    cl_command_queue on = random_queue(caller);
    const cl_command_buffer_properties_khr properties[] = {
        CL_COMMAND_BUFFER_FLAGS_KHR, CL_COMMAND_BUFFER_SIMULTANEOUS_USE_KHR | CL_COMMAND_BUFFER_MUTABLE_KHR, 0};
    Recording recording = {.handle = NEW(EXTENSION(clCreateCommandBufferKHR), 1, &on, properties)};
    for (size_t left = random_below(caller, MOST_COMMANDS + 1); left; left--) {
        size_t target = random_below(caller, 2);
        record_random_command(caller, &recording, stores[target], stores[!target]);
    }
    EXPECT(EXTENSION(clEnqueueCommandBufferKHR)(0, NULL, recording.handle, 0, NULL, NULL), CL_INVALID_OPERATION);
    OK(EXTENSION(clFinalizeCommandBufferKHR)(recording.handle));

    for (size_t left = random_below(caller, 4); left; left--) {
        EnqueueArguments enqueue = plan_enqueue_on(caller, on, stores[0], stores[1], false);
        if (!check_enqueue(caller, &enqueue,
                           EXTENSION(clEnqueueCommandBufferKHR)(0, NULL, recording.handle, EVENTS(enqueue))))
            continue;
        for (Recorded *command = recording.commands; command < recording.commands + recording.count; command++) {
            apply_to_model(command);
            if (command->action == SCRAMBLE && one_in(caller, 2)) change_factor(&recording, command);
        }
    }
    OK(EXTENSION(clReleaseCommandBufferKHR)(recording.handle));
}
