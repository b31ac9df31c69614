// Creates command buffers, appends to them, finalizes them and replaces their command lists. Several threads may ask
// for these changes at once, so each is made under the buffer's lock.
#include "runtime/command_buffer/command_buffer.h"

#include "runtime/object/error.h"

static void destroy_command_buffer(void *object) {
    cl_command_buffer_khr buffer = object;
    // A replay can keep the recorded commands, and with them their handles, for longer than the buffer lasts.
    for (size_t i = 0; buffer->list && i < buffer->list->count; i++)
        if (buffer->list->entries[i]->handle) buffer->list->entries[i]->handle->buffer = NULL;
    object_drop(buffer->list);
    object_drop(buffer->recorder);
    object_drop(buffer->queue);
}

static cl_int prepare_to_record(cl_command_buffer_khr buffer, cl_command_queue queue) {
    buffer->queue = object_hold(queue);
    TRY(queue_create(queue->object.context, queue->device, queue->properties & QUEUE_LOCAL_THREAD, &buffer->recorder));
    buffer->recorder->is_recorder = true;
    buffer->list = command_list_create();
    return buffer->list ? CL_SUCCESS : OUT_OF_MEMORY(queue);
}

cl_int command_buffer_create(cl_command_queue queue, cl_command_buffer_khr *created) {
    cl_command_buffer_khr buffer =
        object_create(sizeof *buffer, OBJECT_COMMAND_BUFFER, queue->object.context, destroy_command_buffer);
    if (!buffer) return OUT_OF_MEMORY(queue);
    cl_int error = prepare_to_record(buffer, queue);
    if (error)
        object_drop(buffer);
    else
        *created = buffer;
    return error;
}

static void destroy_handle(void *object) { object_drop(((cl_mutable_command_khr)object)->kernel); }

cl_int recorded_command_add_handle(RecordedCommand *recorded, cl_command_buffer_khr buffer, cl_kernel kernel) {
    recorded->handle =
        object_create(sizeof *recorded->handle, OBJECT_MUTABLE_COMMAND, buffer->object.context, destroy_handle);
    if (!recorded->handle) return OUT_OF_MEMORY(buffer);
    recorded->handle->buffer = buffer;
    recorded->handle->kernel = object_hold(kernel);
    return CL_SUCCESS;
}

cl_int command_buffer_append(cl_command_buffer_khr buffer, RecordedCommand *recorded, cl_sync_point_khr *sync_point) {
    object_lock(buffer);
    size_t index = buffer->list->count;
    if (recorded->handle) recorded->handle->index = index;
    bool is_open = !buffer->is_finalized;
    bool is_appended = is_open && command_list_append(buffer->list, recorded);
    object_unlock(buffer);
    REQUIRE(is_open, buffer, CL_INVALID_OPERATION, "another thread has finalized the command buffer");
    if (!is_appended) return OUT_OF_MEMORY(buffer);
    if (sync_point) *sync_point = (cl_sync_point_khr)index + 1;
    return CL_SUCCESS;
}

bool command_buffer_has_sync_point(cl_command_buffer_khr buffer, cl_sync_point_khr sync_point) {
    object_lock(buffer);
    bool has_it = sync_point && sync_point <= buffer->list->count;
    object_unlock(buffer);
    return has_it;
}

bool command_buffer_finalize(cl_command_buffer_khr buffer) {
    object_lock(buffer);
    bool was_finalized = atomic_exchange(&buffer->is_finalized, true);
    object_unlock(buffer);
    return !was_finalized;
}

cl_command_buffer_state_khr command_buffer_state(cl_command_buffer_khr buffer) {
    if (!buffer->is_finalized) return CL_COMMAND_BUFFER_STATE_RECORDING_KHR;
    object_lock(buffer);
    bool is_complete = !buffer->list->incomplete_count;
    object_unlock(buffer);
    return is_complete ? CL_COMMAND_BUFFER_STATE_EXECUTABLE_KHR : CL_COMMAND_BUFFER_STATE_FINALIZED_KHR;
}

CommandList *command_buffer_list(cl_command_buffer_khr buffer) {
    object_lock(buffer);
    CommandList *list = object_hold(buffer->list);
    object_unlock(buffer);
    return list;
}

bool command_buffer_replace_list(cl_command_buffer_khr buffer, CommandList *old, CommandList *updated) {
    object_lock(buffer);
    bool is_current = buffer->list == old;
    if (is_current) buffer->list = object_hold(updated);
    object_unlock(buffer);
    if (is_current) object_drop(old);
    return is_current;
}

LaunchSizes mutable_command_sizes(cl_mutable_command_khr handle) {
    object_lock(handle->buffer);
    LaunchSizes sizes = handle->buffer->list->entries[handle->index]->sizes;
    object_unlock(handle->buffer);
    return sizes;
}
