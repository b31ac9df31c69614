// Scalarises an operation over the lanes of a packet, in one of two ways. A real loop visits the set bits of the mask,
// and passes values through scratch memory. An unrolled one extracts and inserts the elements of vectors.
#include "compiler/fast/widen/lane_loop.h"

enum { SCRATCH_ALIGNMENT = 64 };

// Booleans have no address of their own, so they are stored as bytes.
static Type stored_type(Builder b, Type type) {
    return element_bits(type) < 8 ? with_elements(type, integer_type(b, 8)) : type;
}

static Value resize(Builder b, Value value, Type type) {
    return LLVMTypeOf(value) == type ? value : LLVMBuildIntCast2(b, value, type, false, "");
}

// Lane loops never nest, so they share their scratch memory.
static Value scratch_for(LaneLoop *loop, Type type) {
    Widener *w = loop->w;
    List *variables = map_get(&w->scratch, type);
    if (!variables) map_set(w->arena, &w->scratch, type, variables = ALLOCATE(w->arena, List, 1));
    while (variables->count <= loop->arrays) {
        Value variable = build_variable(w->b, wide_type(w, stored_type(w->b, type)));
        LLVMSetAlignment(variable, SCRATCH_ALIGNMENT);
        list_add(w->arena, variables, variable);
    }
    return variables->items[loop->arrays++];
}

LaneArray lane_loop_output(LaneLoop *loop, Type type) {
    if (loop->kind == LANES_IN_LOOP) return (LaneArray){.type = type, .memory = scratch_for(loop, type)};
    return (LaneArray){.type = type, .pieces = ALLOCATE(loop->w->arena, Value, loop->w->width)};
}

LaneArray lane_loop_input(LaneLoop *loop, Value vector, Type type) {
    if (loop->kind == LANES_UNROLLED) return (LaneArray){.type = type, .whole = vector};
    Builder b = loop->w->b;
    LaneArray array = lane_loop_output(loop, type);
    build_store(b, resize(b, vector, stored_type(b, LLVMTypeOf(vector))), array.memory, SCRATCH_ALIGNMENT);
    return array;
}

static void open_loop(LaneLoop *loop) {
    Builder b = loop->w->b;
    Value active = mask_bits(loop->w, loop->w->mask);
    Label before = LLVMGetInsertBlock(b), body = add_label(b, "lane");
    LLVMBuildBr(b, body);
    LLVMPositionBuilderAtEnd(b, body);
    loop->remaining = LLVMBuildPhi(b, LLVMTypeOf(active), "remaining");
    add_incoming(loop->remaining, active, before);
    loop->lane =
        BUILD_INTRINSIC(b, "llvm.cttz", LLVMTypeOf(active), loop->remaining, constant_of(integer_type(b, 1), true));
}

static void close_loop(LaneLoop *loop) {
    Builder b = loop->w->b;
    Value rest = LLVMBuildAnd(b, loop->remaining, LLVMBuildAdd(b, loop->remaining, constant64(b, -1), ""), "");
    Label after = add_label(b, "lanes.done");
    add_incoming(loop->remaining, rest, LLVMGetInsertBlock(b));
    LLVMBuildCondBr(b, LLVMBuildIsNotNull(b, rest, ""), LLVMGetInstructionParent(loop->remaining), after);
    LLVMPositionBuilderAtEnd(b, after);
}

bool next_lane(LaneLoop *loop) {
    if (loop->kind == LANES_UNROLLED) {
        loop->lane = constant32(loop->w->b, loop->steps);
        return loop->steps++ < loop->w->width;
    }
    bool opens = !loop->steps++;
    if (opens)
        open_loop(loop);
    else
        close_loop(loop);
    return opens;
}

static Value lane_slot(LaneLoop *loop, const LaneArray *array) {
    Builder b = loop->w->b;
    Type bytes = LLVMArrayType2(integer_type(b, 8), bytes_of(stored_type(b, array->type)));
    return LLVMBuildGEP2(b, bytes, array->memory, &loop->lane, 1, "");
}

// Moving a value out of a vector register costs more than a shift, so 32-bit lanes leave two at a time. Where LLVM 22
// knows bits of the vector, it may forget to clear the upper half of the pair, so it must not know them.
static Value extract_from_pair(Builder b, Value vector, unsigned lane) {
    Value pairs =
        LLVMBuildBitCast(b, vector, LLVMVectorType(integer_type(b, 64), length_of(LLVMTypeOf(vector)) / 2), "");
    Value pair = build_hidden(b, LLVMBuildExtractElement(b, pairs, constant32(b, lane / 2), ""));
    return LLVMBuildTrunc(b, LLVMBuildLShr(b, pair, constant64(b, lane % 2 * 32), ""), integer_type(b, 32), "");
}

Value read_index(LaneLoop *loop, const LaneArray *array) {
    Builder b = loop->w->b;
    if (!array->whole || LLVMIsConstant(array->whole) || array->type != integer_type(b, 32))
        return read_lane(loop, array);
    return extract_from_pair(b, array->whole, loop->steps - 1);
}

Value read_lane(LaneLoop *loop, const LaneArray *array) {
    Builder b = loop->w->b;
    unsigned length = length_of(array->type);
    if (array->memory)
        return resize(b, build_load(b, stored_type(b, array->type), lane_slot(loop, array), 1), array->type);
    if (is_vector(array->type)) return build_slice(b, array->whole, (int)((loop->steps - 1) * length), 1, length);
    return LLVMBuildExtractElement(b, array->whole, loop->lane, "");
}

void write_lane(LaneLoop *loop, LaneArray *array, Value value) {
    Builder b = loop->w->b;
    if (loop->kind == LANES_IN_LOOP)
        build_store(b, resize(b, value, stored_type(b, array->type)), lane_slot(loop, array), 1);
    else
        array->pieces[loop->steps - 1] = value;
}

Value lane_loop_result(LaneLoop *loop, const LaneArray *array) {
    Widener *w = loop->w;
    if (loop->kind == LANES_UNROLLED) return build_concatenation(w->b, array->pieces, w->width);
    Type type = wide_type(w, array->type);
    return resize(w->b, build_load(w->b, stored_type(w->b, type), array->memory, SCRATCH_ALIGNMENT), type);
}

Value repeat_for_lanes(Widener *w, Value instruction) {
    unsigned count = count_operands(instruction);
    Type type = LLVMTypeOf(instruction);
    LaneLoop loop = plan_lane_loop(w, LANES_IN_LOOP);
    unsigned field_count = is_void(type) ? 0 : is_struct(type) ? count_fields(type) : 1;
    LaneArray *inputs = ALLOCATE(w->arena, LaneArray, count), *outputs = ALLOCATE(w->arena, LaneArray, field_count);
    Value *operands = ALLOCATE(w->arena, Value, count);
    for (unsigned i = 0; i < count; i++) {
        Value source = operand(instruction, i);
        if (!is_uniform(shape(w, source))) inputs[i] = lane_loop_input(&loop, vector_of(w, source), LLVMTypeOf(source));
    }
    for (unsigned i = 0; i < field_count; i++)
        outputs[i] = lane_loop_output(&loop, is_struct(type) ? field_of(type, i) : type);
    while (next_lane(&loop)) {
        for (unsigned i = 0; i < count; i++)
            operands[i] = inputs[i].type ? read_lane(&loop, &inputs[i]) : first_of(w, operand(instruction, i));
        Value copy = build_copy(w->b, instruction, operands);
        if (LLVMIsACallInst(copy))
            LLVMSetOperand(copy, LLVMGetNumOperands(copy) - 1, first_of(w, LLVMGetCalledValue(instruction)));
        for (unsigned i = 0; i < field_count; i++)
            write_lane(&loop, &outputs[i], is_struct(type) ? LLVMBuildExtractValue(w->b, copy, i, "") : copy);
    }
    w->job->report_counts.lane_by_lane += !w->is_copy;
    if (!is_struct(type)) return field_count ? lane_loop_result(&loop, outputs) : NULL;
    Value result = LLVMGetPoison(wide_type(w, type));
    for (unsigned i = 0; i < field_count; i++)
        result = LLVMBuildInsertValue(w->b, result, lane_loop_result(&loop, &outputs[i]), i, "");
    return result;
}
