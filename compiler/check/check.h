// The pass that instruments a kernel for check mode, and what the files of this folder share to do so. The added code
// calls the driver before each operation that can go wrong. contracts/check_abi.h describes those calls, and defines
// the words site, object, provenance and taint.
#pragma once

#include "compiler/plain/plain.h"

// The pass. It does nothing unless the job is for check mode.
void instrument(Job *job);

// Builds a call of the driver's function `name` in WeftCheckServices.
#define CHECK_SERVICE(b, name, result, ...)                                                                            \
    build_service_call(b, offsetof(WeftPlainServices, check.name), result, (Value[]){__VA_ARGS__},                     \
                       COUNT_OF(((Value[]){__VA_ARGS__})))

typedef struct Instrumenter {
    Job *job;
    Builder b;
    Type word, void_type; // i64 and void

    // The entries of the WeftCheckTables so far, as LLVM constants.
    List locations, sites, objects;
    uint64_t largest_access;
    Map location_numbers; // from a debug location to its index in `locations`
    Map strings;          // from a string constant to the global that holds it
    Map source_lines;     // from a DIFile to its lines

    Map provenances;    // from a pointer to the value that holds its provenance
    Map variable_names; // from an alloca or a global to its name in the source
    Map value_buffers;  // from a function to the variable through which it shows the driver a stored value
    Map waits;          // from a function to what it may wait for
    List stops;         // the calls that may report a fault, after which a debugger can stop
} Instrumenter;

// tables.c
// These add an entry and return its index. `site.location` is filled in from the instruction.
Value add_site(Instrumenter *in, Value instruction, WeftSite site);
uint64_t add_object(Instrumenter *in, const char *name, WeftObjectKind kind, Value position, uint64_t size);
Value build_tables(Instrumenter *in);

// source_text.c
// These read the debug information. Without any, they give empty strings.
const char *file_of(Value instruction);
const char *line_text_of(Instrumenter *in, Value instruction);
void find_variable_names(Instrumenter *in);
const char *variable_name(const Instrumenter *in, Value variable);

// provenance.c
// Adds an object to the tables for each argument, and for each variable that is not private.
void list_objects(Instrumenter *in);
// The size of a private variable or of a structure passed by value. Zero for any other value.
uint64_t private_size_of(const Instrumenter *in, Value value);
// Gives the value that holds the pointer's provenance, and builds it if need be. This moves the builder.
Value provenance_of(Instrumenter *in, Value pointer);
// If the instruction stores, passes or returns a pointer, hands that pointer's provenance to the driver.
void pass_on_provenance(Instrumenter *in, Value instruction);

// components.c
// If the source names only some components of the accessed vector, annotates the access. Call it before adding checks.
void mark_components(Value access);

// uninitialised.c
// Tracks taint through one function. Call it with all of the function's instructions, before adding other checks.
void track_taint(Instrumenter *in, const List *instructions);

// accesses.c
// Adds checks if the instruction touches memory or writes to an image.
void check_accesses(Instrumenter *in, Value instruction);

// barriers.c
// Whether the function, or one that it calls, has a barrier or a lane primitive.
bool may_wait(Instrumenter *in, Value function);
// Adds a check if the instruction is a call that may wait for other work-items.
void check_wait(Instrumenter *in, Value instruction);

static inline void allow_stop_after(Instrumenter *in, Value call) { list_add(&in->job->arena, &in->stops, call); }
