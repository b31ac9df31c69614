// Builds code that does something for one lane at a time, for operations that have no vector form. It is used like
// this:
//
//     LaneLoop loop = plan_lane_loop(w, LANES_IN_LOOP);
//     LaneArray in = lane_loop_input(&loop, vector, type), out = lane_loop_output(&loop, type);
//     while (next_lane(&loop)) write_lane(&loop, &out, build_something(read_lane(&loop, &in)));
//     return lane_loop_result(&loop, &out);
#pragma once

#include "compiler/fast/widen/widener.h"

typedef enum LaneLoopKind {
    LANES_IN_LOOP,  // over the active lanes: small code
    LANES_UNROLLED, // over all lanes: fast code
} LaneLoopKind;

typedef struct LaneLoop {
    Widener *w;
    LaneLoopKind kind;
    unsigned steps, arrays;
    Value lane;
    Value remaining; // a bit for each lane still to do
} LaneLoop;

// One value of each lane.
typedef struct LaneArray {
    Type type;
    // One of these.
    Value whole, memory, *pieces;
} LaneArray;

static inline LaneLoop plan_lane_loop(Widener *w, LaneLoopKind kind) { return (LaneLoop){.w = w, .kind = kind}; }
LaneArray lane_loop_input(LaneLoop *loop, Value vector, Type type);

LaneArray lane_loop_output(LaneLoop *loop, Type type);
bool next_lane(LaneLoop *loop);
Value read_lane(LaneLoop *loop, const LaneArray *array);
// The same, for a value that is wanted in a scalar register.
Value read_index(LaneLoop *loop, const LaneArray *array);
void write_lane(LaneLoop *loop, LaneArray *array, Value value);
Value lane_loop_result(LaneLoop *loop, const LaneArray *array);

// Runs a copy of the instruction for each active lane, in order. A structure that it gives may hold no aggregate.
Value repeat_for_lanes(Widener *w, Value instruction);
