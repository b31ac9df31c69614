// What the files of sub-group functions share. A sub-group's work-items run on the lanes of one vector, so its
// functions are built on the lane primitives of primitives.h. libclc has no sub-group functions.
#pragma once

#include "builtins/overloads.h"
#include "builtins/primitives.h"

// These expand F(type, carrier, ...). The carrier is the type that a value is widened to for the primitives, which
// exist only for uint, ulong, float and double.
#define EACH_SIGNED_CARRIED(F, ...)                                                                                    \
    F(char, uint, ##__VA_ARGS__) F(short, uint, ##__VA_ARGS__) F(int, uint, ##__VA_ARGS__) F(long, ulong, ##__VA_ARGS__)
#define EACH_UNSIGNED_CARRIED(F, ...)                                                                                  \
    F(uchar, uint, ##__VA_ARGS__)                                                                                      \
    F(ushort, uint, ##__VA_ARGS__) F(uint, uint, ##__VA_ARGS__) F(ulong, ulong, ##__VA_ARGS__)
#define EACH_INTEGER_CARRIED(F, ...) EACH_SIGNED_CARRIED(F, ##__VA_ARGS__) EACH_UNSIGNED_CARRIED(F, ##__VA_ARGS__)
#define EACH_FLOAT_CARRIED(F, ...)                                                                                     \
    F(half, float, ##__VA_ARGS__) F(float, float, ##__VA_ARGS__) F(double, double, ##__VA_ARGS__)

// The types whose functions have a second name in cl_intel_subgroups_char and cl_intel_subgroups_short.
#define EACH_NARROW(F, ...)                                                                                            \
    F(char, ##__VA_ARGS__) F(uchar, ##__VA_ARGS__) F(short, ##__VA_ARGS__) F(ushort, ##__VA_ARGS__)

// A cluster's size must be a power of two, so any other is rounded down. It is at most the whole sub-group.
static inline uint cluster_size(uint asked) { return min(1u << (31 - clz(asked)), __weft_lane_count()); }
