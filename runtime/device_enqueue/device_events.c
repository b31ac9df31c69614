// A family's events, in a table. A handle is a serial number above a slot, so a stale one matches nothing.
#include "runtime/device_enqueue/device_events.h"

#include "device/machine/limits.h"
#include "device/threads/thread.h"
#include "support/allocate.h"

#include <string.h>
#include <sys/param.h>

enum { FIRST_CAPACITY = 16 };

static bool make_room(Family *family) {
    if (family->event_count < family->event_capacity) return true;
    if (family->event_count == LIMIT_DEVICE_EVENTS) return false;
    uint32_t capacity = MIN(MAX(2 * family->event_capacity, FIRST_CAPACITY), LIMIT_DEVICE_EVENTS);
    DeviceEvent *events = reallocate_array(family->events, capacity, sizeof *events);
    if (!events) return false;
    family->events = events;
    family->event_capacity = capacity;
    return true;
}

static uint32_t next_serial(void) {
    static atomic_uint count;
    return atomic_fetch_add_explicit(&count, 1, memory_order_relaxed) % UINT32_MAX + 1;
}

WeftEvent device_event_create(Family *family, bool is_user_event) {
    if (!family->first_free_event && !make_room(family)) return WEFT_NO_HANDLE;
    uint32_t slot = family->first_free_event ? family->first_free_event - 1 : family->event_count++;
    DeviceEvent *event = &family->events[slot];
    if (family->first_free_event) family->first_free_event = event->next_free;
    *event = (DeviceEvent){next_serial(), .references = 1, .is_user_event = is_user_event, .status = CL_SUBMITTED};
    return (uint64_t)event->serial << 32 | slot;
}

DeviceEvent *device_event_find(Family *family, WeftEvent handle) {
    DeviceEvent *event = (uint32_t)handle < family->event_count ? &family->events[(uint32_t)handle] : NULL;
    return event && event->references && event->serial == handle >> 32 ? event : NULL;
}

static void free_if_unneeded(Family *family, DeviceEvent *event) {
    bool has_command = !event->is_user_event && event->status > CL_COMPLETE;
    if (event->references || event->waits || has_command) return;
    *event = (DeviceEvent){.next_free = family->first_free_event};
    family->first_free_event = (uint32_t)(event - family->events) + 1;
}

void device_event_release(Family *family, DeviceEvent *event) {
    event->references--;
    free_if_unneeded(family, event);
}

static void doom(Member *member) { member->status = CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST; }

void device_event_await(DeviceEvent *event, Member *member, Wait *wait) {
    if (event->status < CL_COMPLETE) doom(member);
    if (event->status <= CL_COMPLETE) return;
    member->obstacles++;
    *wait = (Wait){member, event->waits};
    event->waits = wait;
}

void device_event_capture(DeviceEvent *event, void *times) {
    event->capture = times;
    if (times && event->status <= CL_COMPLETE) memcpy(times, event->times, sizeof event->times);
}

static void end_waits(DeviceEvent *event, bool failed) {
    for (Wait *wait = event->waits; wait; wait = wait->next) {
        if (failed) doom(wait->member);
        remove_obstacle(wait->member);
    }
    event->waits = NULL;
}

void device_event_end(Family *family, DeviceEvent *event, cl_int status) {
    event->status = status;
    device_event_capture(event, event->capture);
    end_waits(event, status < CL_COMPLETE);
    free_if_unneeded(family, event);
}

void announce_completion(Member *member) {
    if (!member->event) return;
    DeviceEvent *event = &member->family->events[(uint32_t)member->event];
    if (member->start_time) {
        event->times[0] = member->end_time - member->start_time;
        event->times[1] = clock_now() - member->start_time;
    }
    device_event_end(member->family, event, member->status);
}

void abandon_waits(Family *family) {
    for (uint32_t slot = 0; slot < family->event_count; slot++) end_waits(&family->events[slot], true);
}
