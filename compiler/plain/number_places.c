// Keeps WeftItem.place, by which the driver tells which lanes reach a lane primitive together. Places rise in
// program order. A function takes a run of them, so a call only has to add where that run begins. Each loop with a
// place in it gains a last one, where lanes wait for each other before every round.
#include "compiler/ir/flow.h"
#include "compiler/plain/plain.h"
#include "compiler/primitives.h"

typedef struct Numbering {
    Job *job;
    Map counts; // of each function's places
} Numbering;

static uint64_t count_places(Numbering *numbering, Value function);

static uint64_t places_in_call(Numbering *numbering, Value call) {
    if (is_lane_primitive(call)) return 1;
    Value callee = callee_of(call);
    return callee && !LLVMIsDeclaration(callee) ? count_places(numbering, callee) : 0;
}

static void move_place(Builder b, uint64_t distance) {
    Value address = build_field(b, build_item_pointer(b), offsetof(WeftItem, place));
    Value place = build_load(b, integer_type(b, 64), address, sizeof(uint64_t));
    build_store(b, LLVMBuildAdd(b, place, constant64(b, (int64_t)distance), ""), address, sizeof(uint64_t));
}

static void place_call(Builder b, Value call, uint64_t place) {
    if (!place) return;
    position_before(b, call);
    move_place(b, place);
    position_after(b, call);
    move_place(b, -place);
}

static void number_block(Numbering *numbering, Label label, uint64_t *next) {
    FOR_EACH_IN_BLOCK (instruction, label) {
        uint64_t count = places_in_call(numbering, instruction);
        if (count) place_call(numbering->job->builder, instruction, *next);
        *next += count;
    }
}

static Value add_meeting(Job *job, Label header) {
    static const char name[] = "__weft_sub_group_barrier";
    Value barrier = LLVMGetNamedFunction(job->module, name), first = LLVMGetFirstInstruction(header);
    if (!barrier)
        barrier =
            LLVMAddFunction(job->module, name, LLVMFunctionType(LLVMVoidTypeInContext(job->context), NULL, 0, false));
    while (LLVMIsAPHINode(first)) first = LLVMGetNextInstruction(first);
    position_before(job->builder, first);
    return build_call(job->builder, barrier, NULL);
}

static void number_tree(Numbering *numbering, const Flow *flow, const Block *block, uint64_t *next) {
    uint64_t first = *next;
    number_block(numbering, block->label, next);
    FOR_EACH_CHILD (child, flow, block) number_tree(numbering, flow, child, next);
    if (is_header(block) && *next > first)
        place_call(numbering->job->builder, add_meeting(numbering->job, block->label), (*next)++);
}

static bool has_places(Numbering *numbering, Value function) {
    FOR_EACH_INSTRUCTION (instruction, function)
        if (places_in_call(numbering, instruction)) return true;
    return false;
}

static uint64_t count_places(Numbering *numbering, Value function) {
    uint64_t *count = map_get(&numbering->counts, function);
    if (count) return *count;
    Arena *arena = &numbering->job->arena;
    count = ALLOCATE(arena, uint64_t, 1);
    map_set(arena, &numbering->counts, function, count);
    if (!has_places(numbering, function)) return 0;
    if (is_reducible(arena, function)) {
        Flow flow = find_flow(arena, function);
        number_tree(numbering, &flow, flow.blocks[0], count);
    } else {
        // Such control flow has no rounds to agree on, and the source's order is the best there is.
        FOR_EACH_LABEL (label, function) number_block(numbering, label, count);
    }
    return *count;
}

void number_places(Job *job) { count_places(&(Numbering){.job = job}, job->kernel); }
