// Instrumenting a kernel for check mode, on its way to the plain executor. contracts/check_abi.h has what the code
// calls.
#pragma once

#include "compiler/plain/plain.h"

// Requires the built-ins to be linked, and variables and printf to be as the source has them. Does nothing unless the
// job is checked.
void instrument(Job *job);

#define CHECK_SERVICE(b, name, result, ...)                                                                            \
    build_service_call(b, offsetof(WeftPlainServices, check.name), result, (Value[]){__VA_ARGS__},                     \
                       COUNT_OF(((Value[]){__VA_ARGS__})))

typedef struct Instrumenter {
    Job *job;
    Builder b;
    Type word, nothing;

    // Constants for the WeftCheckTables.
    List spots, sites, objects;
    uint64_t largest_access;
    Map spot_numbers, texts;
    Map source_lines; // of each file

    Map origins;
    Map variable_names;
    Map value_buffers; // of each function
    Map waits;         // of each function
    List stops;        // the calls in which a fault may be reported
} Instrumenter;

// tables.c
// These give the new entry's number. `site.location` is filled in from the instruction.
Value add_site(Instrumenter *in, Value instruction, WeftSite site);
uint64_t add_object(Instrumenter *in, const char *name, WeftObjectKind kind, Value position, uint64_t size);
Value build_tables(Instrumenter *in);

// source_text.c: from debug information. Without it, the texts are empty.
const char *file_of(Value instruction);
const char *line_text_of(Instrumenter *in, Value instruction);
void find_variable_names(Instrumenter *in);
const char *variable_name(const Instrumenter *in, Value variable);

// origins.c
// Numbers the arguments and all variables that are not private.
void list_objects(Instrumenter *in);
// Zero unless the value is a private variable or a structure passed by value.
uint64_t private_size_of(const Instrumenter *in, Value value);
// The WeftOrigin. It moves the builder.
Value origin_of(Instrumenter *in, Value pointer);
// If the instruction stores, passes or returns a pointer.
void pass_on_origins(Instrumenter *in, Value instruction);

// components.c: before any check is added.
void mark_components(Value access);

// blame.c: for all of one function's instructions, before any check is added.
void trace_blame(Instrumenter *in, const List *instructions);

// accesses.c: if the instruction touches memory or writes to an image.
void check_accesses(Instrumenter *in, Value instruction);

// meetings.c
bool may_wait(Instrumenter *in, Value function);
// If the instruction is a call that may wait for other work-items.
void announce_meeting(Instrumenter *in, Value instruction);

static inline void allow_stop_after(Instrumenter *in, Value call) { list_add(&in->job->arena, &in->stops, call); }
