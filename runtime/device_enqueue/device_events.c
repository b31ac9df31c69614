// Keeps a launch tree's events in a table. A handle has a serial number in its high half and the slot in its low half,
// so a stale handle matches nothing. A slot is freed once its event has no references, no waiting nodes and no
// unfinished command.
#include "runtime/device_enqueue/device_events.h"

#include "device/machine/limits.h"
#include "device/threads/thread.h"
#include "support/allocate.h"

#include <string.h>
#include <sys/param.h>

enum { FIRST_CAPACITY = 16 };

static bool make_room(LaunchTree *tree) {
    if (tree->event_count < tree->event_capacity) return true;
    if (tree->event_count == LIMIT_DEVICE_EVENTS) return false;
    uint32_t capacity = MIN(MAX(2 * tree->event_capacity, FIRST_CAPACITY), LIMIT_DEVICE_EVENTS);
    DeviceEvent *events = reallocate_array(tree->events, capacity, sizeof *events);
    if (!events) return false;
    tree->events = events;
    tree->event_capacity = capacity;
    return true;
}

static uint32_t next_serial(void) {
    static atomic_uint count;
    return atomic_fetch_add_explicit(&count, 1, memory_order_relaxed) % UINT32_MAX + 1;
}

WeftEvent device_event_create(LaunchTree *tree, bool is_user_event) {
    if (!tree->first_free_event && !make_room(tree)) return WEFT_NO_HANDLE;
    uint32_t slot = tree->first_free_event ? tree->first_free_event - 1 : tree->event_count++;
    DeviceEvent *event = &tree->events[slot];
    if (tree->first_free_event) tree->first_free_event = event->next_free;
    *event = (DeviceEvent){next_serial(), .references = 1, .is_user_event = is_user_event, .status = CL_SUBMITTED};
    return (uint64_t)event->serial << 32 | slot;
}

DeviceEvent *device_event_find(LaunchTree *tree, WeftEvent handle) {
    DeviceEvent *event = (uint32_t)handle < tree->event_count ? &tree->events[(uint32_t)handle] : NULL;
    return event && event->references && event->serial == handle >> 32 ? event : NULL;
}

static void free_if_unneeded(LaunchTree *tree, DeviceEvent *event) {
    bool has_command = !event->is_user_event && event->status > CL_COMPLETE;
    if (event->references || event->waits || has_command) return;
    *event = (DeviceEvent){.next_free = tree->first_free_event};
    tree->first_free_event = (uint32_t)(event - tree->events) + 1;
}

void device_event_release(LaunchTree *tree, DeviceEvent *event) {
    event->references--;
    free_if_unneeded(tree, event);
}

static void fail_dependency(TreeNode *node) { node->status = CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST; }

void device_event_await(DeviceEvent *event, TreeNode *node, Wait *wait) {
    if (event->status < CL_COMPLETE) fail_dependency(node);
    if (event->status <= CL_COMPLETE) return;
    node->dependency_count++;
    *wait = (Wait){node, event->waits};
    event->waits = wait;
}

void device_event_capture(DeviceEvent *event, void *times) {
    event->capture = times;
    if (times && event->status <= CL_COMPLETE) memcpy(times, event->times, sizeof event->times);
}

static void end_waits(DeviceEvent *event, bool failed) {
    for (Wait *wait = event->waits; wait; wait = wait->next) {
        if (failed) fail_dependency(wait->node);
        node_remove_dependency(wait->node);
    }
    event->waits = NULL;
}

void device_event_end(LaunchTree *tree, DeviceEvent *event, cl_int status) {
    event->status = status;
    device_event_capture(event, event->capture);
    end_waits(event, status < CL_COMPLETE);
    free_if_unneeded(tree, event);
}

void end_node_event(TreeNode *node) {
    if (!node->event) return;
    DeviceEvent *event = &node->tree->events[(uint32_t)node->event];
    if (node->start_time) {
        event->times[0] = node->end_time - node->start_time;
        event->times[1] = clock_now() - node->start_time;
    }
    device_event_end(node->tree, event, node->status);
}

void fail_remaining_waits(LaunchTree *tree) {
    for (uint32_t slot = 0; slot < tree->event_count; slot++) end_waits(&tree->events[slot], true);
}
