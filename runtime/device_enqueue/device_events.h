// The events of device-side enqueue, which kernels know as clk_event_t. They belong to one launch tree. Hold the tree's
// lock for each call, unless none of its kernels is running.
#pragma once

#include "runtime/device_enqueue/tree_nodes.h"

// Returns an event with one reference, or WEFT_NO_HANDLE.
WeftEvent device_event_create(LaunchTree *tree, bool is_user_event);
// NULL unless a kernel holds a reference to it. The next creation may move it.
DeviceEvent *device_event_find(LaunchTree *tree, WeftEvent handle);
void device_event_release(LaunchTree *tree, DeviceEvent *event);
// Makes the node depend on the event. `wait` is the node's own memory for that.
void device_event_await(DeviceEvent *event, TreeNode *node, Wait *wait);
// Has the event's profiling times written to `times` once it has ended.
void device_event_capture(DeviceEvent *event, void *times);
void device_event_end(LaunchTree *tree, DeviceEvent *event, cl_int status);
// Ends the node's event, if it has one.
void end_node_event(TreeNode *node);
// Fails the nodes that wait for events, when nothing is left that could end those.
void fail_remaining_waits(LaunchTree *tree);
