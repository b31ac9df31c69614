// Describes a load or store while it is being widened. widen_memory.c shares it with the files for special patterns.
#pragma once

#include "compiler/fast/widen/lane_address.h"

typedef struct Access {
    Widener *w;
    Value instruction;
    Type type; // of one lane; an integer in place of a short vector
    int64_t size, stride;
    unsigned alignment;
    bool is_store, is_linear, is_certain;
    bool is_thread_owned; // private or local memory, which is padded and which no other thread touches
    Value stored;
} Access;

// Plain accesses that inherit what is known of the original.
Value access_load(const Access *access, Type type, Value pointer);
Value access_store(const Access *access, Value value, Value pointer);

// small_table.c: a load from a constant table that fits in a few registers.
bool reads_small_table(const Access *access, const LaneAddresses *addresses);
Value look_up_in_registers(const Access *access, const LaneAddresses *addresses);

// prefetch.c: for a contiguous load.
void prefetch_ahead(const Access *access);
