// Keeps WeftItem.point up to date, so that the driver can tell which work-items reach a lane primitive together, and
// which may yet reach it. A function takes a run of places, so a call only has to add where that run begins.
#include "compiler/analysis/places.h"
#include "compiler/job/primitives.h"
#include "compiler/plain/plain.h"

typedef struct Numbering {
    Job *job;
    Map counts; // of each function's places
} Numbering;

static uint32_t count_in_function(Numbering *numbering, Value function);

static uint32_t count_in_call(void *numbering, Value call) {
    if (is_lane_primitive(call) || is_lock_step(call) || is_call_to(call, POLL_PRIMITIVE)) return 1;
    Value callee = callee_of(call);
    return callee && !LLVMIsDeclaration(callee) ? count_in_function(numbering, callee) : 0;
}

static void move_place(Builder b, WeftProgramPoint distance) {
    Value address = build_field(b, build_item_pointer(b), offsetof(WeftItem, point));
    Value place = build_load(b, integer_type(b, 64), address, sizeof(WeftProgramPoint));
    build_store(b, LLVMBuildAdd(b, place, constant64(b, (int64_t)distance), ""), address, sizeof(WeftProgramPoint));
}

static void place_call(Builder b, Value call, WeftProgramPoint place) {
    position_before(b, call);
    move_place(b, place);
    position_after(b, call);
    move_place(b, -place);
}

static bool has_places(Numbering *numbering, Value function) {
    FOR_EACH_INSTRUCTION (instruction, function)
        if (count_in_call(numbering, instruction)) return true;
    return false;
}

static uint32_t count_in_function(Numbering *numbering, Value function) {
    uint32_t *count = map_get(&numbering->counts, function);
    if (count) return *count;
    Arena *arena = &numbering->job->arena;
    count = ALLOCATE(arena, uint32_t, 1);
    map_set(arena, &numbering->counts, function, count);
    if (!has_places(numbering, function)) return 0;
    Places places = find_places(arena, function, count_in_call, numbering);
    FOR_EACH_INSTRUCTION (call, function) {
        const WeftProgramPoint *place = place_of(&places, call);
        if (place && *place) place_call(numbering->job->builder, call, *place);
    }
    return *count = places.count;
}

void number_places(Job *job) { count_in_function(&(Numbering){.job = job}, job->kernel); }
