// Widens atomic operations. The result is always as if the lanes had taken turns, in order. If all lanes update one
// address, their operands are combined, and a single atomic operation serves the packet:
//
//     old = atomic_add(p, v);          old = atomic_add(p, reduce(v)) + exclusive_scan(v);
#include "compiler/bridge/transforms.h"
#include "compiler/fast/widen/lane_address.h"
#include "compiler/ir/address.h"

#include <math.h>

static bool find_operation(Value update, WeftLaneOperation *operation) {
    static const struct {
        LLVMAtomicRMWBinOp atomic;
        WeftLaneOperation operation;
    } operations[] = {
        {LLVMAtomicRMWBinOpAdd, WEFT_LANE_ADD},           {LLVMAtomicRMWBinOpSub, WEFT_LANE_ADD},
        {LLVMAtomicRMWBinOpAnd, WEFT_LANE_AND},           {LLVMAtomicRMWBinOpOr, WEFT_LANE_OR},
        {LLVMAtomicRMWBinOpXor, WEFT_LANE_XOR},           {LLVMAtomicRMWBinOpMin, WEFT_LANE_MIN},
        {LLVMAtomicRMWBinOpMax, WEFT_LANE_MAX},           {LLVMAtomicRMWBinOpUMin, WEFT_LANE_UNSIGNED_MIN},
        {LLVMAtomicRMWBinOpUMax, WEFT_LANE_UNSIGNED_MAX}, {LLVMAtomicRMWBinOpFAdd, WEFT_LANE_ADD},
        {LLVMAtomicRMWBinOpFSub, WEFT_LANE_ADD},          {LLVMAtomicRMWBinOpFMin, WEFT_LANE_MIN},
        {LLVMAtomicRMWBinOpFMax, WEFT_LANE_MAX},
    };
    for (unsigned i = 0; LLVMIsAAtomicRMWInst(update) && i < COUNT_OF(operations); i++)
        if (operations[i].atomic == LLVMGetAtomicRMWBinOp(update)) return *operation = operations[i].operation, true;
    return false;
}

// Each lane's result is what it would have seen after the lanes before it.
static Value update_once(Widener *w, Value update, WeftLaneOperation operation) {
    Value values = vector_of(w, operand(update, 1));
    Value total = reduce_lanes(w, operation, values);
    Value old = broadcast(w, build_copy(w->b, update, (Value[]){first_of(w, pointer_of(update)), total}));
    Value earlier = scan_lanes(w, operation, values);
    if (LLVMGetAtomicRMWBinOp(update) == LLVMAtomicRMWBinOpSub) return LLVMBuildSub(w->b, old, earlier, "");
    return combine(w, operation, old, earlier);
}

// Floating-point arithmetic is not associative. So the lanes update a copy in turn, and one compare-and-swap publishes
// it.
static Value update_float_once(Widener *w, Value update, WeftLaneOperation operation) {
    Builder b = w->b;
    Type type = LLVMTypeOf(update), bits = integer_type(b, element_bits(type));
    Value pointer = first_of(w, pointer_of(update)), values = vector_of(w, operand(update, 1)), olds[w->width];
    if (LLVMGetAtomicRMWBinOp(update) == LLVMAtomicRMWBinOpFSub) values = LLVMBuildFNeg(b, values, "");
    values = blend(w, w->mask, values, float_constant_of(LLVMTypeOf(values), operation == WEFT_LANE_ADD ? -0.0 : NAN));
    Label attempt = add_label(b, "attempt"), done = add_label(b, "attempt.done");
    LLVMBuildBr(b, attempt);
    LLVMPositionBuilderAtEnd(b, attempt);
    Value seen = build_load(b, bits, pointer, bytes_of(type)), running = LLVMBuildBitCast(b, seen, type, "");
    LLVMSetOrdering(seen, LLVMAtomicOrderingMonotonic);
    for (unsigned lane = 0; lane < w->width; lane++) {
        olds[lane] = running;
        running = combine(w, operation, running, LLVMBuildExtractElement(b, values, constant32(b, lane), ""));
    }
    Value exchange = LLVMBuildAtomicCmpXchg(b, pointer, seen, LLVMBuildBitCast(b, running, bits, ""),
                                            LLVMGetOrdering(update), LLVMAtomicOrderingMonotonic, false);
    build_likely_branch(b, LLVMBuildExtractValue(b, exchange, 1, ""), done, attempt);
    LLVMPositionBuilderAtEnd(b, done);
    return build_concatenation(b, olds, w->width);
}

static Value is_lane(Widener *w, LLVMIntPredicate relation, Value lane) {
    Type numbers = wide_type(w, integer_type(w->b, 32));
    return LLVMBuildICmp(w->b, relation, constant_ramp(numbers, 1),
                         broadcast(w, LLVMBuildTruncOrBitCast(w->b, lane, element_of(numbers), "")), "");
}

// When all lanes write one value to one address, only the first sees anything else.
static Value swap_once(Widener *w, Value update) {
    Value value = first_of(w, operand(update, 1));
    Value old = build_copy(w->b, update, (Value[]){first_of(w, pointer_of(update)), value});
    return blend(w, is_lane(w, LLVMIntEQ, first_active_lane(w)), broadcast(w, old), broadcast(w, value));
}

// Lanes that expect something other than what is there fail without an atomic operation of their own. So a retry loop
// on one address costs one for each lane, and not one for each lane in each iteration.
static Value swap_at_one_address(Widener *w, Value swap) {
    Builder b = w->b;
    Type type = accessed_type(swap);
    Value pointer = first_of(w, pointer_of(swap)), active = mask_vector(w, w->mask);
    Value expected = vector_of(w, operand(swap, 1)), desired = vector_of(w, operand(swap, 2));
    Value first_seen = build_load(b, type, pointer, bytes_of(type));
    LLVMSetOrdering(first_seen, LLVMGetCmpXchgFailureOrdering(swap));
    Label before = LLVMGetInsertBlock(b), compare = add_label(b, "compare"), attempt = add_label(b, "swap"),
          done = add_label(b, "swap.done");
    LLVMBuildBr(b, compare);

    LLVMPositionBuilderAtEnd(b, compare);
    Value seen = LLVMBuildPhi(b, type, "seen"), pending = LLVMBuildPhi(b, LLVMTypeOf(active), "pending");
    Value earlier = LLVMBuildPhi(b, wide_type(w, type), ""), all_seen = broadcast(w, seen);
    Value olds = blend(w, pending, all_seen, earlier), none = LLVMConstNull(LLVMTypeOf(active));
    Value matching = mask_bits(w, blend(w, pending, LLVMBuildICmp(b, LLVMIntEQ, expected, all_seen, ""), none));
    LLVMBuildCondBr(b, LLVMBuildIsNull(b, matching, ""), done, attempt);

    // If another thread gets in first, the same lane is compared again.
    LLVMPositionBuilderAtEnd(b, attempt);
    Value lane = BUILD_INTRINSIC(b, "llvm.cttz", LLVMTypeOf(matching), matching, constant_of(integer_type(b, 1), true));
    Value wanted = LLVMBuildExtractElement(b, desired, lane, "");
    Value result = build_copy(b, swap, (Value[]){pointer, seen, wanted});
    Value succeeded = LLVMBuildExtractValue(b, result, 1, "");
    Value next_lane = LLVMBuildAdd(b, lane, LLVMBuildZExt(b, succeeded, LLVMTypeOf(lane), ""), "");
    add_incoming(seen, first_seen, before);
    add_incoming(seen, LLVMBuildSelect(b, succeeded, wanted, LLVMBuildExtractValue(b, result, 0, ""), ""), attempt);
    add_incoming(pending, active, before);
    add_incoming(pending, LLVMBuildAnd(b, pending, is_lane(w, LLVMIntSGE, next_lane), ""), attempt);
    add_incoming(earlier, LLVMConstNull(LLVMTypeOf(olds)), before);
    add_incoming(earlier, olds, attempt);
    LLVMBuildBr(b, compare);
    LLVMPositionBuilderAtEnd(b, done);
    return olds;
}

// For a local update whose index was just read from a contiguous run of a buffer, as in a histogram: that load.
static Value load_of_index(const Widener *w, Value update, Value index) {
    Value load = index && opcode_of(index) == LLVMZExt ? operand(index, 0) : index;
    if (!load || !LLVMIsALoadInst(load) || is_atomic(load) || LLVMGetVolatile(load)) return NULL;
    if (space_of(pointer_of(load)) != SPACE_GLOBAL || !has_certain_stride(w->analysis, load) ||
        shape(w, pointer_of(load)).stride != bytes_of(LLVMTypeOf(load)))
        return NULL;
    Value between = load;
    while (between && between != update && !bridge_may_write(between)) between = LLVMGetNextInstruction(between);
    return between == update ? load : NULL;
}

// Loads one lane's index from memory again, which costs less than taking it out of a vector.
static Value reload_index(Widener *w, Value load, Value index, unsigned lane) {
    Type type = LLVMTypeOf(load);
    Value pointer = build_field(w->b, first_of(w, pointer_of(load)), (int64_t)lane * bytes_of(type));
    return LLVMBuildZExtOrBitCast(w->b, build_load(w->b, type, pointer, 1), LLVMTypeOf(index), "");
}

static Value update_in_turn(Widener *w, Value update, LaneLoopKind kind) {
    unsigned count = count_operands(update);
    bool is_swap = LLVMIsAAtomicCmpXchgInst(update);
    LaneAddresses addresses = lane_addresses(w, update);
    Value load = kind == LANES_UNROLLED ? load_of_index(w, update, addresses.index) : NULL;
    LaneLoop loop = plan_lane_loop(w, kind);
    LaneArray arrays[3] = {lane_loop_addresses(&loop, &addresses)},
              results = lane_loop_output(&loop, accessed_type(update));
    for (unsigned i = 1; i < count; i++)
        if (!is_uniform(shape(w, operand(update, i))))
            arrays[i] = lane_loop_input(&loop, vector_of(w, operand(update, i)), accessed_type(update));
    while (next_lane(&loop)) {
        Value index = load ? reload_index(w, load, addresses.index, loop.steps - 1) : read_index(&loop, &arrays[0]);
        Value operands[3] = {address_from(w, &addresses, index)};
        for (unsigned i = 1; i < count; i++)
            operands[i] = arrays[i].type ? read_lane(&loop, &arrays[i]) : first_of(w, operand(update, i));
        Value result = build_copy(w->b, update, operands);
        if (is_swap) {
            LLVMSetWeak(result, false);
            result = LLVMBuildExtractValue(w->b, result, 0, "");
        }
        if (is_used(update)) write_lane(&loop, &results, result);
    }
    return is_used(update) ? lane_loop_result(&loop, &results) : NULL;
}

// An update of local memory costs less than an iteration of a loop over the lanes, so a full packet has no such loop.
static Value update_each(Widener *w, Value update) {
    Builder b = w->b;
    w->job->report_counts.lane_by_lane += !w->is_copy;
    if (space_of(pointer_of(update)) != SPACE_LOCAL) return update_in_turn(w, update, LANES_IN_LOOP);
    if (!w->mask) return update_in_turn(w, update, LANES_UNROLLED);
    if (is_used(update)) return update_in_turn(w, update, LANES_IN_LOOP);
    Label full = add_label(b, "full"), partial = add_label(b, "partial"), done = add_label(b, "updated");
    LLVMBuildCondBr(b, all_lanes(w, w->mask), full, partial);
    LLVMPositionBuilderAtEnd(b, full);
    update_in_turn(w, update, LANES_UNROLLED);
    LLVMBuildBr(b, done);
    LLVMPositionBuilderAtEnd(b, partial);
    update_in_turn(w, update, LANES_IN_LOOP);
    LLVMBuildBr(b, done);
    LLVMPositionBuilderAtEnd(b, done);
    return NULL;
}

// No other thread can touch local memory, and each lane has an element of its own, so a plain vector access will do.
static bool updates_own_elements(const Widener *w, Value update) {
    return space_of(pointer_of(update)) == SPACE_LOCAL && has_certain_stride(w->analysis, update) &&
           shape(w, pointer_of(update)).stride == bytes_of(LLVMTypeOf(update));
}

static Value update_own_elements(Widener *w, Value update, WeftLaneOperation operation) {
    Builder b = w->b;
    Value pointer = first_address(w, update), values = vector_of(w, operand(update, 1));
    Value old = build_load(b, LLVMTypeOf(values), pointer, LLVMGetAlignment(update));
    if (LLVMGetAtomicRMWBinOp(update) == LLVMAtomicRMWBinOpSub) values = LLVMBuildNeg(b, values, "");
    if (LLVMGetAtomicRMWBinOp(update) == LLVMAtomicRMWBinOpFSub) values = LLVMBuildFNeg(b, values, "");
    build_store(b, blend(w, w->mask, combine(w, operation, old, values), old), pointer, LLVMGetAlignment(update));
    return old;
}

Value widen_atomic(Widener *w, Value atomic) {
    WeftLaneOperation operation;
    bool has_one_address = is_uniform(shape(w, pointer_of(atomic)));
    if (find_operation(atomic, &operation) && updates_own_elements(w, atomic))
        return update_own_elements(w, atomic, operation);
    if (has_one_address && find_operation(atomic, &operation))
        return (is_integer(LLVMTypeOf(atomic)) ? update_once : update_float_once)(w, atomic, operation);
    if (has_one_address && LLVMIsAAtomicRMWInst(atomic) && LLVMGetAtomicRMWBinOp(atomic) == LLVMAtomicRMWBinOpXchg &&
        is_uniform(shape(w, operand(atomic, 1))))
        return swap_once(w, atomic);
    Value old = (has_one_address && LLVMIsAAtomicCmpXchgInst(atomic) ? swap_at_one_address : update_each)(w, atomic);
    if (!old || !LLVMIsAAtomicCmpXchgInst(atomic)) return old;
    Value swapped = LLVMBuildICmp(w->b, LLVMIntEQ, old, vector_of(w, operand(atomic, 1)), "");
    Value result = LLVMBuildInsertValue(w->b, LLVMGetPoison(wide_type(w, LLVMTypeOf(atomic))), old, 0, "");
    return LLVMBuildInsertValue(w->b, result, swapped, 1, "");
}
