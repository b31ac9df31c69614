// A caller is one thread of the random API test. It owns a few stores (buffers, images and shared pointers), and keeps
// a model of their bytes, which each command changes as soon as it is enqueued. It orders its commands by just enough
// events for the driver to have to agree with the model.
#pragma once

#include "tests/harness/test.h"

#include <stdatomic.h>

enum { STORE_COUNT = 3, OWN_QUEUE_COUNT = 2, MOST_TRANSFERS = 16, MOST_WAITS = 4, MOST_ERRORS = 6 };

typedef enum { BUFFER, IMAGE, POINTER, STORE_KIND_COUNT } StoreKind;

typedef struct {
    cl_mem handle;    // of a buffer or an image
    uint8_t *pointer; // to shared virtual memory, or to unified shared memory
    bool is_unified;
    size_t size;  // in bytes; a multiple of 4
    size_t width; // of an image, whose pixels are four bytes
    uint8_t *model;
    cl_event latest; // the last command that touches it, or NULL
} Store;

// Host memory that an unfinished command uses.
typedef struct {
    cl_event event;
    uint8_t *bytes, *expected; // nothing is expected of a write
    size_t size;
    unsigned long step;
} Transfer;

typedef struct {
    unsigned seed;
    uint64_t state;
    unsigned long step;
    const char *step_name;
    Store stores[STORE_KIND_COUNT][STORE_COUNT];
    cl_command_queue queues[OWN_QUEUE_COUNT];
    cl_event gate; // a user event that is not set yet, or NULL
    Transfer transfers[MOST_TRANSFERS];
    size_t transfer_count;
} Caller;

// The objects that all callers use at once.
typedef struct {
    cl_command_queue queues[2], device_queue;
    cl_program program;
    cl_mem tally;
    atomic_uint expected_tally;
    _Atomic(cl_event) mailbox; // an event that one caller leaves for another to wait for
    cl_event foreign_event;    // of another context
    atomic_long callbacks_due;
    atomic_ulong refusals;
} SharedObjects;

extern SharedObjects shared;

#define CHECK_STEP(caller, condition, format, ...)                                                                     \
    CHECK(condition, "seed %u, step %lu (%s): " format, (caller)->seed, (caller)->step,                                \
          (caller)->step_name __VA_OPT__(, ) __VA_ARGS__)

size_t random_below(Caller *caller, size_t limit);
static inline bool one_in(Caller *caller, size_t count) { return !random_below(caller, count); }
static inline Store *any_store(Caller *caller, StoreKind kind) {
    return &caller->stores[kind][random_below(caller, STORE_COUNT)];
}
Store *another_store(Caller *caller, StoreKind kind, const Store *store);
uint8_t *random_bytes(Caller *caller, size_t size);
cl_command_queue random_queue(Caller *caller);

// The errors that the specification allows a call. With none, it must succeed.
typedef struct {
    cl_int codes[MOST_ERRORS];
    size_t count;
} AllowedErrors;

void allow_error_if(AllowedErrors *errors, bool condition, cl_int code);
bool check_status(Caller *caller, const AllowedErrors *errors, cl_int result); // Returns whether it succeeded.

// The arguments that all clEnqueue* functions have. Now and then they are made wrong on purpose.
typedef struct {
    cl_command_queue queue;
    cl_bool blocks;
    cl_uint wait_count;
    cl_event waits[MOST_WAITS];
    bool hides_waits;
    cl_event event, borrowed;
    Store *stores[2];
    AllowedErrors errors;
} EnqueueArguments;

#define EVENTS(enqueue)                                                                                                \
    (enqueue).wait_count, (enqueue).wait_count && !(enqueue).hides_waits ? (enqueue).waits : NULL, &(enqueue).event

// Plans a command that waits for all earlier ones on the stores, the second of which may be NULL.
EnqueueArguments plan_enqueue(Caller *caller, Store *first, Store *second, bool blocks);
EnqueueArguments plan_enqueue_on(Caller *caller, cl_command_queue on, Store *first, Store *second, bool blocks);
// Checks the call's status. On success, the command's event becomes the stores' latest.
bool check_enqueue(Caller *caller, EnqueueArguments *enqueue, cl_int result);
// Likewise for a command that uses host memory, which it takes over. A read must bring what `model` holds now.
bool check_transfer(Caller *caller, EnqueueArguments *enqueue, cl_int result, uint8_t *bytes, const uint8_t *model,
                    size_t size);

// Sets the caller's user event. A thread does so before it blocks, so that no two wait for each other.
void open_gate(Caller *caller);
void finish_transfers(Caller *caller);
void CL_CALLBACK count_memory_callback(cl_mem memory, void *host_memory);

// A part of a store that now and then reaches outside it, which is a fault.
typedef struct {
    size_t offset, size;
} Span;

Span random_span(Caller *caller, size_t limit, size_t unit);
static inline bool is_outside(Span span, size_t limit) {
    return span.offset > limit || span.size > limit - span.offset;
}
static inline bool overlap(Span a, Span b) { return a.offset < b.offset + b.size && b.offset < a.offset + a.size; }
size_t random_size(Caller *caller);
void set_store_argument(cl_kernel kernel, cl_uint index, const Store *store);

// STEP(name, weight) { ... } defines something that `caller` may do next.
typedef struct {
    const char *name;
    unsigned weight;
    void (*take)(Caller *caller);
} Step;

void register_step(Step step);
void take_random_step(Caller *caller);

#define STEP(name, weight)                                                                                             \
    static void step_##name(Caller *caller);                                                                           \
    __attribute__((constructor)) static void register_##name(void) {                                                   \
        register_step((Step){#name, weight, step_##name});                                                             \
    }                                                                                                                  \
    static void step_##name(Caller *caller)

// Making a store fills it with noise. Retiring one checks all of it, and lets it go with commands still to come.
void make_buffer_store(Caller *caller, Store *store);
void retire_buffer_store(Caller *caller, Store *store);
void make_image_store(Caller *caller, Store *store);
void retire_image_store(Caller *caller, Store *store);
void make_pointer_store(Caller *caller, Store *store);
void retire_pointer_store(Caller *caller, Store *store);
void forget_store(Store *store);

extern const char common_source[];
