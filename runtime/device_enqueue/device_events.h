// HEAD
#pragma once

#include "runtime/device_enqueue/tree_nodes.h"

// With one reference, or WEFT_NO_HANDLE.
WeftEvent device_event_create(Family *family, bool is_user_event);
// NULL unless a kernel holds a reference to it. The next creation may move it.
DeviceEvent *device_event_find(Family *family, WeftEvent handle);
void device_event_release(Family *family, DeviceEvent *event);
void device_event_await(DeviceEvent *event, Member *member, Wait *wait);
void device_event_capture(DeviceEvent *event, void *times);
void device_event_end(Family *family, DeviceEvent *event, cl_int status);
// Ends the member's event, if it has one.
void announce_completion(Member *member);
// Fails the members that wait for events which can no longer end.
void abandon_waits(Family *family);
