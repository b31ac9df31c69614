// The item function is the code of a single work-item, with all calls inlined. Whatever a work-item can ask about its
// position, such as its ids and sizes, is a parameter of that function, and the kernel's own arguments follow those.
// This header lists the parameters, and answers questions about what the item function uses.
#pragma once

#include "compiler/ir/build.h"
#include "compiler/job/job.h"

typedef enum ItemParameter {
    // One for each dimension.
    ITEM_GLOBAL_ID = 0,
    ITEM_LOCAL_ID = 3,
    ITEM_GROUP_ID = 6,
    ITEM_LOCAL_SIZE = 9,
    ITEM_ENQUEUED_SIZE = 12,
    ITEM_GLOBAL_SIZE = 15,
    ITEM_GLOBAL_OFFSET = 18,
    ITEM_GROUP_COUNT = 21,

    ITEM_LANE = 24,
    ITEM_PACKET,     // counted from the tile's first
    ITEM_LANES_LEFT, // in the row, from the packet's first
    ITEM_LAUNCH,
    ITEM_WORKER,
    ITEM_LOCAL_MEMORY,
    ITEM_COLLECTIVE_SLOT,
    ITEM_FRAME, // this packet's private memory
    ITEM_STATE, // what the whole group keeps across barriers
    ITEM_ARGUMENTS,
} ItemParameter;

static inline Value item_parameter(const Job *job, unsigned parameter) { return LLVMGetParam(job->kernel, parameter); }
static inline bool assumes(const Job *job, WeftAssumption assumption) {
    return job->options.variant.assumptions & assumption;
}

Type item_parameter_type(Builder b, ItemParameter parameter);
void name_item_parameters(Value function);
// What the variant fixes the parameter at, or null.
Value known_item_parameter(const Job *job, ItemParameter parameter);

bool has_single_item_groups(const Job *job);
bool uses_sub_groups(const Job *job);
bool uses_barriers(const Job *job);
// Whether the work-items of a group cooperate, through local memory, barriers or sub-groups.
bool shares_in_groups(const Job *job);
// Whether the kernel can tell where groups begin: it shares in groups, or reads its local or group ids.
bool observes_groups(const Job *job);

// The length of a tile in that dimension, or zero if only the launch knows it.
unsigned known_length(const Job *job, unsigned dimension);
static inline unsigned known_volume(const Job *job) {
    return known_length(job, 0) * known_length(job, 1) * known_length(job, 2);
}
bool is_short(const Job *job, unsigned dimension);
// The dimension that counts the rows of a plane.
static inline unsigned row_dimension(const Job *job) { return job->packing.dimension ? 0 : 1; }
