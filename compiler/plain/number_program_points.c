// Makes each work-item keep its program point, WeftItem.point, up to date. From it the driver tells which work-items
// have reached a sub-group function together, and which may still reach it. Points are numbered as if every call were
// inlined. A function takes a run of numbers that counts from zero, and each call adds the start of its own run:
//
//     f();    ->    item->point += START;  f();  item->point -= START;
//
// Requires: all lane primitives, lock-step points and polls are in place, and define_primitives has not run yet.
// Guarantees: during each such call, the point identifies that call and the chain of calls that led to it.
#include "compiler/analysis/program_points.h"
#include "compiler/job/primitives.h"
#include "compiler/plain/plain.h"

typedef struct Numbering {
    Job *job;
    Map counts; // from a function to the number of its points
} Numbering;

static uint32_t count_in_function(Numbering *numbering, Value function);

static uint32_t count_in_call(void *numbering, Value call) {
    if (is_lane_primitive(call) || is_lock_step(call) || is_call_to(call, POLL_PRIMITIVE)) return 1;
    Value callee = callee_of(call);
    return callee && !LLVMIsDeclaration(callee) ? count_in_function(numbering, callee) : 0;
}

static void add_to_point(Builder b, WeftProgramPoint distance) {
    Value address = build_field(b, build_item_pointer(b), offsetof(WeftItem, point));
    Value point = build_load(b, integer_type(b, 64), address, sizeof(WeftProgramPoint));
    build_store(b, LLVMBuildAdd(b, point, constant64(b, (int64_t)distance), ""), address, sizeof(WeftProgramPoint));
}

static void number_call(Builder b, Value call, WeftProgramPoint start) {
    position_before(b, call);
    add_to_point(b, start);
    position_after(b, call);
    add_to_point(b, -start);
}

static bool has_points(Numbering *numbering, Value function) {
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
    if (!has_points(numbering, function)) return 0;
    ProgramPoints places = find_program_points(arena, function, count_in_call, numbering);
    FOR_EACH_INSTRUCTION (call, function) {
        const WeftProgramPoint *start = program_point_of(&places, call);
        if (start && *start) number_call(numbering->job->builder, call, *start);
    }
    return *count = places.count;
}

void number_program_points(Job *job) { count_in_function(&(Numbering){.job = job}, job->kernel); }
