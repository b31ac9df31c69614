// What a command buffer has recorded. A replay holds the script that it was enqueued with, so an update never changes
// one: it makes another, which shares the steps that stay.
#pragma once

#include "runtime/schedule/enqueue.h"

// A launch's sizes as the application gave them, with zeros for what it left out.
typedef struct LaunchSizes {
    size_t offset[3], global[3], local[3];
    bool has_local;
} LaunchSizes;

// It holds what it points to.
typedef struct RecordedCommand {
    Object object;
    Command *command; // never queued; NULL while a kernel's argument is unset

    // For a kernel command whose handle the application asked for.
    cl_mutable_command_khr handle;
    cl_kernel kernel; // a clone, with this step's arguments
    LaunchSizes sizes;
    bool has_uniform_groups;
} RecordedCommand;

typedef struct CommandList {
    Object object;
    RecordedCommand **entries; // held
    size_t count, capacity;
    size_t incomplete_count; // of the steps without a command
} CommandList;

// Each is NULL without memory.
RecordedCommand *recorded_command_create(void);
CommandList *command_list_create(void);
CommandList *command_list_copy(const CommandList *list);

// Both hold the step. False without memory.
bool command_list_append(CommandList *list, RecordedCommand *recorded);
void command_list_replace(CommandList *list, size_t index, RecordedCommand *recorded);

// One command that runs the steps of a complete script.
cl_int enqueue_replay(const Enqueue *request, CommandList *list);
