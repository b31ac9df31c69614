// Lets the lanes of a loop that may be waiting give way to other work-items, so that spin locks and polled flags end.
//
// The loop stays vectorised, and gets a counter. Now and then it calls the driver, which forks the packet (see
// device/waiting/packet_scheduler.c). One copy keeps the lanes that are in the loop, and is suspended. The other goes
// on with the rest. Each copy drops the lanes that are not its own:
//
//     while (atomic_load(flag) == 0)          do {
//         ;                                       if (++count == next_yield || the last iteration changed nothing)
//                                                     if (!(yield(POLL, active lanes) >> lane & 1)) return;
//                                             } while (atomic_load(flag) == 0);
//
// The lanes of a sub-group may then be in different copies. So each lane primitive that such a loop leads to gets a
// second form, in which the driver collects the operands and computes the result:
//
//     sum = reduce(x);                        if (the packet is whole) sum = reduce(x);
//                                             else { values[lane] = x; yield as above; sum = values[lane]; }
//
// Requires regions in normal form, and keeps that form. The vectoriser takes the dropped lanes out of every mask.
#include "compiler/analysis/induction.h"
#include "compiler/analysis/program_points.h"
#include "compiler/analysis/waits.h"
#include "compiler/bridge/transforms.h"
#include "compiler/fast/regions/passes.h"
#include "compiler/fast/regions/region.h"
#include "compiler/fast/regions/yield.h"
#include "compiler/ir/address.h"
#include "compiler/job/llvm_passes.h"
#include "compiler/job/primitives.h"

// The iterations between two yields of a loop whose inputs have stopped changing. It yields at once, unless it has
// other work to get on with.
enum { WORKING_PERIOD = 16, IDLE_PERIOD = 1 };

typedef struct YieldPoint {
    Wait wait;
    Value before;                          // the instruction
    Value entered_lanes;                   // those that began the loop
    Value has_changed;                     // a variable, or null if the loop never repeats itself
    Value iterations, next_yield, repeats; // variables
} YieldPoint;

typedef struct YieldInserter {
    Job *job;
    Builder b;
    Value function;
    const Divergence *analysis;
    List points;
    Map is_point; // by instruction
    List convergence_points;
    ProgramPoints program_points;
} YieldInserter;

static Value build_lanes_where(YieldInserter *inserter, Value condition) {
    Builder b = inserter->b;
    return inserter->job->packing.width == 1 ? LLVMBuildZExt(b, condition, integer_type(b, 64), "")
                                             : build_ballot(b, condition);
}

static Value build_active_lanes(YieldInserter *inserter) {
    return build_lanes_where(inserter, constant_of(integer_type(inserter->b, 1), true));
}

// Gives the lanes that go on, and leaves the builder where they do.
static Value build_fork(YieldInserter *inserter, WeftYieldReason reason, Value detail, WeftProgramPoint at) {
    Builder b = inserter->b;
    Value kept = build_yield(b, reason, detail, build_active_lanes(inserter), at);
    Value own_bit = LLVMBuildLShr(b, kept, LLVMGetParam(inserter->function, ITEM_LANE), "");
    Label keep = add_label(b, "kept"), drop = add_label(b, "dropped");
    LLVMBuildCondBr(b, LLVMBuildTrunc(b, own_bit, integer_type(b, 1), ""), keep, drop);
    LLVMPositionBuilderAtEnd(b, drop);
    LLVMBuildRetVoid(b);
    LLVMPositionBuilderAtEnd(b, keep);
    return kept;
}

// Moves the instruction and what follows it to a new block, and leaves the builder at the end of the old one.
static Label open_gap_before(Builder b, Value instruction) {
    position_before(b, instruction);
    Label before = LLVMGetInstructionParent(instruction), after = bridge_split_block(instruction);
    LLVMInstructionEraseFromParent(LLVMGetBasicBlockTerminator(before));
    LLVMPositionBuilderAtEnd(b, before);
    return after;
}

// Loops.

static Value read_variable(Builder b, Value variable) {
    return LLVMBuildLoad2(b, LLVMGetAllocatedType(variable), variable, "");
}

static Value add_loop_variable(Builder b, const Block *loop, Type type) {
    position_before(b, LLVMGetBasicBlockTerminator(loop->parent->label));
    Value variable = build_variable(b, type);
    LLVMBuildStore(b, LLVMConstNull(type), variable);
    return variable;
}

static bool may_repeat_itself(const Flow *flow, const Wait *wait) {
    FOR_EACH (Value, input, wait->inputs) {
        Type type = LLVMTypeOf(input);
        if (increment_of(flow, wait->loop, input) || is_vector(type) || is_aggregate(type)) return false;
    }
    return true;
}

static void watch_for_change(Builder b, const YieldPoint *point, Value input) {
    Type bits = integer_type(b, element_bits(LLVMTypeOf(input)));
    Value previous = add_loop_variable(b, point->wait.loop, bits);
    position_after(b, input);
    Value now =
        is_pointer(LLVMTypeOf(input)) ? LLVMBuildPtrToInt(b, input, bits, "") : LLVMBuildBitCast(b, input, bits, "");
    now = LLVMBuildFreeze(b, now, "");
    Value differs = LLVMBuildICmp(b, LLVMIntNE, now, read_variable(b, previous), "");
    LLVMBuildStore(b, LLVMBuildOr(b, read_variable(b, point->has_changed), differs, ""), point->has_changed);
    LLVMBuildStore(b, now, previous);
}

static void add_counters(YieldInserter *inserter, YieldPoint *point) {
    Builder b = inserter->b;
    const Wait *wait = &point->wait;
    point->iterations = add_loop_variable(b, wait->loop, integer_type(b, 64));
    point->next_yield = add_loop_variable(b, wait->loop, integer_type(b, 64));
    LLVMBuildStore(b, constant64(b, WEFT_MAX_YIELD_INTERVAL), point->next_yield);
    point->entered_lanes = build_active_lanes(inserter);
    if (!may_repeat_itself(&inserter->analysis->flow, wait)) return;
    point->repeats = add_loop_variable(b, wait->loop, integer_type(b, 64));
    point->has_changed = add_loop_variable(b, wait->loop, integer_type(b, 1));
    LLVMBuildStore(b, constant_of(integer_type(b, 1), true), point->has_changed);
    FOR_EACH (Value, input, wait->inputs) watch_for_change(b, point, input);
}

static Value count_up(Builder b, Value variable) {
    Value count = LLVMBuildAdd(b, read_variable(b, variable), constant64(b, 1), "");
    LLVMBuildStore(b, count, variable);
    return count;
}

// Counts the iterations in a row in which no lane's inputs have changed.
static Value count_repeats(YieldInserter *inserter, const YieldPoint *point) {
    Builder b = inserter->b;
    Value is_same = LLVMBuildIsNull(b, build_lanes_where(inserter, read_variable(b, point->has_changed)), "");
    Value repeats = LLVMBuildSelect(b, is_same, count_up(b, point->repeats), constant64(b, 0), "repeats");
    LLVMBuildStore(b, repeats, point->repeats);
    LLVMBuildStore(b, constant_of(integer_type(b, 1), false), point->has_changed);
    return repeats;
}

static Value ends_period(Builder b, Value count, unsigned period) {
    return LLVMBuildIsNull(b, LLVMBuildAnd(b, count, constant64(b, period - 1), ""), "");
}

static Value is_at_least(Builder b, Value count, int64_t bound) {
    return LLVMBuildICmp(b, LLVMIntUGE, count, constant64(b, bound), "");
}

static Value build_poll_flags(YieldInserter *inserter, const YieldPoint *point) {
    Builder b = inserter->b;
    unsigned flags = point->wait.writes ? WEFT_POLL_WRITES : 0;
    FOR_EACH (Value, poll, point->wait.polls)
        if (looks_beyond_group(poll)) flags |= WEFT_POLL_BEYOND_GROUP;
    Value some_exited = LLVMBuildICmp(b, LLVMIntNE, point->entered_lanes, build_active_lanes(inserter), "");
    return LLVMBuildSelect(b, some_exited, constant32(b, flags | WEFT_POLL_SOME_LANES_EXITED), constant32(b, flags),
                           "");
}

static void add_yield_point(YieldInserter *inserter, const YieldPoint *point) {
    Builder b = inserter->b;
    WeftProgramPoint at = *program_point_of(&inserter->program_points, point->before);
    Label after = open_gap_before(b, point->before), yield = add_label(b, "yield");
    Value iterations = count_up(b, point->iterations);
    Value is_due = LLVMBuildICmp(b, LLVMIntEQ, iterations, read_variable(b, point->next_yield), "");
    unsigned period = point->wait.does_other_work ? WORKING_PERIOD : IDLE_PERIOD;
    Value repeats = point->repeats ? count_repeats(inserter, point) : constant64(b, 0);
    if (point->repeats)
        is_due = LLVMBuildOr(b, is_due,
                             LLVMBuildAnd(b, ends_period(b, repeats, period), is_at_least(b, repeats, 1), ""), "");
    build_likely_branch(b, LLVMBuildNot(b, is_due, ""), after, yield);

    // The loop is stuck only if it has also repeated itself since it last gave way.
    LLVMPositionBuilderAtEnd(b, yield);
    Value polling = LLVMBuildSelect(b, is_at_least(b, repeats, (int64_t)2 * period), constant32(b, WEFT_POLLING_STUCK),
                                    build_polling(b, iterations), "");
    build_fork(inserter, WEFT_YIELD_POLL, LLVMBuildOr(b, polling, build_poll_flags(inserter, point), ""), at);
    Value scheduler = build_scheduler(b, LLVMGetParam(inserter->function, ITEM_WORKER));
    Value yield_interval =
        build_load(b, LLVMTypeOf(iterations), build_field(b, scheduler, offsetof(WeftScheduler, yield_interval)), 8);
    LLVMBuildStore(b, LLVMBuildAdd(b, iterations, yield_interval, ""), point->next_yield);
    LLVMBuildBr(b, after);
}

// Lane primitives.

static Value lane_slot(YieldInserter *inserter, size_t array, Type type, Value lane) {
    Builder b = inserter->b;
    Value first = build_field(b, build_scheduler(b, LLVMGetParam(inserter->function, ITEM_WORKER)), (int64_t)array);
    return LLVMBuildGEP2(b, type, first, &lane, 1, "");
}

static void publish_operands(YieldInserter *inserter, Value call) {
    static const size_t arrays[] = {offsetof(WeftScheduler, values), offsetof(WeftScheduler, firsts),
                                    offsetof(WeftScheduler, seconds)};
    Builder b = inserter->b;
    for (unsigned i = 0; i < count_operands(call) && i < COUNT_OF(arrays); i++) {
        Value value = i ? operand(call, i) : build_lane_bits(b, operand(call, i));
        build_store(b, value,
                    lane_slot(inserter, arrays[i], LLVMTypeOf(value), LLVMGetParam(inserter->function, ITEM_LANE)), 4);
    }
}

// A result that is the same in all lanes is read from one of them, so that it keeps its shape.
static Value fetch_result(YieldInserter *inserter, Value call, Value kept) {
    Builder b = inserter->b;
    Type word = integer_type(b, 64);
    Value lane = is_uniform(shape_of(inserter->analysis, call))
                     ? BUILD_INTRINSIC(b, "llvm.cttz", word, LLVMBuildOr(b, kept, constant64(b, INT64_MIN), ""),
                                       constant_of(integer_type(b, 1), true))
                     : LLVMGetParam(inserter->function, ITEM_LANE);
    Value bits = build_load(b, word, lane_slot(inserter, offsetof(WeftScheduler, values), word, lane), 8);
    return build_from_lane_bits(b, bits, LLVMTypeOf(call));
}

static void add_split_form(YieldInserter *inserter, Value call) {
    Builder b = inserter->b;
    bool has_result = !is_void(LLVMTypeOf(call));
    Label after = bridge_split_block(LLVMGetNextInstruction(call)), whole = open_gap_before(b, call);
    Label split = add_label(b, "split");
    Value has_others = build_scheduler_flag(b, LLVMGetParam(inserter->function, ITEM_WORKER),
                                            offsetof(WeftScheduler, has_other_lanes));
    build_likely_branch(b, LLVMBuildNot(b, has_others, ""), whole, split);

    LLVMPositionBuilderAtEnd(b, split);
    publish_operands(inserter, call);
    WeftLaneType type = has_result ? lane_type_of(LLVMTypeOf(operand(call, 0))) : WEFT_LANE_UINT;
    // A yield point that stands just before the call has the first of its two program points.
    WeftProgramPoint at = *program_point_of(&inserter->program_points, call) +
                          (map_get(&inserter->is_point, call) ? NEXT_PROGRAM_POINT : 0);
    Value kept = build_fork(inserter, is_lock_step(call) ? WEFT_YIELD_WARP : WEFT_YIELD_SUB_GROUP,
                            constant32(b, WEFT_LANE_CALL_DETAIL(lane_call_kind_of(callee_of(call)), type)), at);
    Value fetched = has_result ? fetch_result(inserter, call, kept) : NULL;
    Label end = LLVMGetInsertBlock(b);
    LLVMBuildBr(b, after);
    if (!has_result) return;
    position_before(b, LLVMGetFirstInstruction(after));
    Value result = LLVMBuildPhi(b, LLVMTypeOf(call), "");
    LLVMReplaceAllUsesWith(call, result);
    add_incoming(result, call, whole);
    add_incoming(result, fetched, end);
}

static bool is_convergence_point(Value instruction) {
    return is_lane_primitive(instruction) || is_lock_step(instruction);
}

static void find_convergence_points(YieldInserter *inserter, const Block *block, bool *seen) {
    if (seen[block->index]) return;
    seen[block->index] = true;
    FOR_EACH_IN_BLOCK (instruction, block->label)
        if (is_convergence_point(instruction))
            list_add(&inserter->job->arena, &inserter->convergence_points, instruction);
    FOR_EACH (Block *, successor, block->successors) find_convergence_points(inserter, successor, seen);
}

static uint32_t count_program_points(void *context, Value instruction) {
    const YieldInserter *inserter = context;
    return (map_get(&inserter->is_point, instruction) != NULL) + is_convergence_point(instruction);
}

static void find_points(YieldInserter *inserter) {
    Arena *arena = &inserter->job->arena;
    const Flow *flow = &inserter->analysis->flow;
    bool *seen = ALLOCATE(arena, bool, flow->count);
    FOR_EACH_BLOCK (loop, flow) {
        Wait wait;
        if (!is_header(loop) || !find_wait(arena, flow, loop, &wait)) continue;
        YieldPoint *point = ALLOCATE(arena, YieldPoint, 1);
        *point = (YieldPoint){.wait = wait, .before = start_of_iteration(flow, loop)};
        list_add(arena, &inserter->points, point);
        map_set(arena, &inserter->is_point, point->before, point);
        find_convergence_points(inserter, loop, seen);
    }
}

void add_yield_points(Job *job) {
    if (!job->waiting.within_regions) return;
    FOR_EACH (Region *, region, job->regions) {
        YieldInserter inserter = {.job = job,
                                  .b = job->builder,
                                  .function = region->function,
                                  .analysis = analyse_divergence(&job->arena, region->function, SCOPE_PACKET)};
        find_points(&inserter);
        region->yields = inserter.points.count;
        if (!region->yields) continue;
        inserter.program_points = find_program_points(&job->arena, region->function, count_program_points, &inserter);
        FOR_EACH (YieldPoint *, point, inserter.points) add_counters(&inserter, point);
        FOR_EACH (YieldPoint *, point, inserter.points) add_yield_point(&inserter, point);
        FOR_EACH (Value, call, inserter.convergence_points) add_split_form(&inserter, call);
        run_llvm_passes(job, region->function, "mem2reg");
        normalise_function(job, region->function);
    }
}
