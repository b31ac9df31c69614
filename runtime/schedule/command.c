// Makes commands. One allocation holds the event, the payload, the edges and the holds.
#include "runtime/schedule/command.h"

#include "runtime/object/error.h"
#include "runtime/schedule/graph.h"
#include "runtime/schedule/trace.h"
#include "support/allocate.h"

#include <string.h>
#include <sys/param.h>

const CommandClass empty_command = {0};

static cl_int check_wait_list(const Enqueue *request) {
    cl_command_queue queue = request->queue;
    REQUIRE(!request->wait_count == !request->wait_list, queue, CL_INVALID_EVENT_WAIT_LIST,
            "the wait list is %s, but its length is %u", request->wait_list ? "given" : "NULL", request->wait_count);
    for (cl_uint i = 0; i < request->wait_count; i++) {
        cl_event event = request->wait_list[i];
        REQUIRE(object_is(event, OBJECT_EVENT), queue, CL_INVALID_EVENT_WAIT_LIST,
                "entry %u of the wait list is not an event", i);
        REQUIRE(event->object.context == queue->object.context, queue, CL_INVALID_CONTEXT,
                "entry %u of the wait list belongs to another context", i);
    }
    return CL_SUCCESS;
}

cl_int command_create(const Enqueue *request, const CommandClass *class, size_t payload_size, size_t hold_count,
                      Command **command) {
    cl_command_queue queue = request->queue;
    TRY(check_wait_list(request));
    TRY(queue_check_usable(queue));
    if (payload_size > SIZE_MAX / 4 || hold_count > UINT32_MAX) return OUT_OF_MEMORY(queue);

    size_t edges_at = roundup(payload_size, _Alignof(Edge));
    size_t holds_at = edges_at + ((size_t)request->wait_count + 1) * sizeof(Edge); // one more, for a barrier
    Command *made = event_create(queue->object.context, queue, request->type, holds_at + hold_count * sizeof(void *));
    if (!made) return OUT_OF_MEMORY(queue);
    made->class = class;
    made->request = request;
    made->edges = (Edge *)(made->payload + edges_at);
    made->holds = (void **)(made->payload + holds_at);
    *command = made;
    return CL_SUCCESS;
}

void *command_payload(Command *command) { return command->payload; }

void command_hold(Command *command, void *object) {
    if (object) command->holds[command->hold_count++] = object_hold(object);
}

// A kernel traces itself, under its own name.
static const char *traced_name(cl_command_type type) {
#define NAME(type)                                                                                                     \
    case CL_COMMAND_##type: return #type
    switch (type) {
        NAME(NATIVE_KERNEL);
        NAME(READ_BUFFER);
        NAME(WRITE_BUFFER);
        NAME(COPY_BUFFER);
        NAME(FILL_BUFFER);
        NAME(READ_BUFFER_RECT);
        NAME(WRITE_BUFFER_RECT);
        NAME(COPY_BUFFER_RECT);
        NAME(READ_IMAGE);
        NAME(WRITE_IMAGE);
        NAME(COPY_IMAGE);
        NAME(FILL_IMAGE);
        NAME(COPY_IMAGE_TO_BUFFER);
        NAME(COPY_BUFFER_TO_IMAGE);
        NAME(MAP_BUFFER);
        NAME(MAP_IMAGE);
        NAME(UNMAP_MEM_OBJECT);
        NAME(SVM_FREE);
        NAME(SVM_MEMCPY);
        NAME(SVM_MEMFILL);
        NAME(MEMCPY_INTEL);
        NAME(MEMFILL_INTEL);
        NAME(COMMAND_BUFFER_KHR);
    default: return NULL;
    }
#undef NAME
}

typedef struct Call {
    Command *command;
    cl_int result;
} Call;

cl_int command_perform(Command *command, Pool *pool) {
    if (!command->class->run) return CL_SUCCESS;
    const char *name = traced_name(command->type);
    uint64_t start = name ? trace_begin() : 0;
    cl_int result = command->class->run(command->payload, pool);
    trace_end(start, "command", name);
    return result;
}

static void call_perform(void *data) {
    Call *call = data;
    call->result = command_perform(call->command, call->command->queue->pool);
}

cl_int command_run(Command *command) {
    Call call = {command, CL_SUCCESS};
    return !command->class->run || worker_call(call_perform, &call) ? call.result : OUT_OF_MEMORY(command);
}

void command_drop_holds(Command *command) {
    for (size_t i = 0; i < command->hold_count; i++) object_drop(command->holds[i]);
}

void command_discard(Command *command) {
    command_drop_holds(command);
    object_drop(command);
}

static cl_int wait_for(Command *command) {
    cl_int status = graph_wait(command);
    cl_int failure = failures_take_after_blocking(command);
    REQUIRE(status != CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST, command, status,
            "an event or a command that this one waited for has failed");
    return status == CL_COMPLETE ? failure : status;
}

cl_int command_submit(Command *command) {
    const Enqueue *request = command->request;
    command->request = NULL;
    bool is_queued = !command->queue->only_records;
    if (is_queued) graph_add(command, request);
    bool waits = request->blocking || (is_queued && command->queue->properties & QUEUE_LOCAL_THREAD);
    cl_int result = waits ? wait_for(command) : CL_SUCCESS;
    if (result == CL_SUCCESS && request->event)
        *request->event = command;
    else
        object_drop(command);
    return result;
}

cl_int enqueue_command(const Enqueue *request, const CommandClass *class, const void *payload, size_t payload_size,
                       void *first_hold, void *second_hold) {
    Command *command;
    TRY(command_create(request, class, payload_size, 2, &command));
    if (payload_size) memcpy(command->payload, payload, payload_size);
    command_hold(command, first_hold);
    command_hold(command, second_hold);
    return command_submit(command);
}

cl_int enqueue_nothing(const Enqueue *request) { return enqueue_command(request, &empty_command, NULL, 0, NULL, NULL); }
