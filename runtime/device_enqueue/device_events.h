// HEAD
#pragma once

#include "runtime/device_enqueue/tree_nodes.h"

// With one reference, or WEFT_NO_HANDLE.
WeftEvent device_event_create(LaunchTree *tree, bool is_user_event);
// NULL unless a kernel holds a reference to it. The next creation may move it.
DeviceEvent *device_event_find(LaunchTree *tree, WeftEvent handle);
void device_event_release(LaunchTree *tree, DeviceEvent *event);
void device_event_await(DeviceEvent *event, TreeNode *node, Wait *wait);
void device_event_capture(DeviceEvent *event, void *times);
void device_event_end(LaunchTree *tree, DeviceEvent *event, cl_int status);
// Ends the member's event, if it has one.
void end_node_event(TreeNode *node);
// Fails the members that wait for events which can no longer end.
void fail_remaining_waits(LaunchTree *tree);
