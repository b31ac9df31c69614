// Doing something for one lane at a time:
//
//     Walk walk = plan_walk(w, WALK_LOOP);
//     Column in = walk_input(&walk, vector), out = walk_output(&walk, type);
//     while (next_lane(&walk)) write_lane(&walk, &out, build_something(read_lane(&walk, &in)));
//     return walk_result(&walk, &out);
#pragma once

#include "compiler/fast/widen/widener.h"

typedef enum WalkKind {
    WALK_LOOP,     // over the active lanes: small code
    WALK_UNROLLED, // over all lanes: fast code
} WalkKind;

typedef struct Walk {
    Widener *w;
    WalkKind kind;
    unsigned steps, columns;
    Value lane;
    Value remaining; // a bit for each lane still to do
} Walk;

// One value of each lane.
typedef struct Column {
    Type type;
    // One of these.
    Value whole, memory, *pieces;
} Column;

static inline Walk plan_walk(Widener *w, WalkKind kind) { return (Walk){.w = w, .kind = kind}; }
Column walk_input(Walk *walk, Value vector, Type type);

Column walk_output(Walk *walk, Type type);
bool next_lane(Walk *walk);
Value read_lane(Walk *walk, const Column *column);
// The same, for a value that is wanted in a scalar register.
Value read_index(Walk *walk, const Column *column);
void write_lane(Walk *walk, Column *column, Value value);
Value walk_result(Walk *walk, const Column *column);

// Runs a copy of the instruction for each active lane, in order. A structure that it gives may hold no aggregate.
Value repeat_for_lanes(Widener *w, Value instruction);
