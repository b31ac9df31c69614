#include "compiler/fast/widen/lane_loop.h"

#include <string.h>

enum { SCRATCH_ALIGNMENT = 64 };

// Booleans have no address of their own, so they wait in memory as bytes.
static Type stored_type(Builder b, Type type) {
    return element_bits(type) < 8 ? with_elements(type, integer_type(b, 8)) : type;
}

static Value resize(Builder b, Value value, Type type) {
    return LLVMTypeOf(value) == type ? value : LLVMBuildIntCast2(b, value, type, false, "");
}

// Walks never overlap, so they share their memory.
static Value scratch_for(Walk *walk, Type type) {
    Widener *w = walk->w;
    List *variables = map_get(&w->scratch, type);
    if (!variables) map_set(w->arena, &w->scratch, type, variables = ALLOCATE(w->arena, List, 1));
    while (variables->count <= walk->columns) {
        Value variable = build_variable(w->b, wide_type(w, stored_type(w->b, type)));
        LLVMSetAlignment(variable, SCRATCH_ALIGNMENT);
        list_add(w->arena, variables, variable);
    }
    return variables->items[walk->columns++];
}

Column walk_output(Walk *walk, Type type) {
    if (walk->kind == WALK_LOOP) return (Column){.type = type, .memory = scratch_for(walk, type)};
    return (Column){.type = type, .pieces = ALLOCATE(walk->w->arena, Value, walk->w->width)};
}

Column walk_input(Walk *walk, Value vector, Type type) {
    if (walk->kind == WALK_UNROLLED) return (Column){.type = type, .whole = vector};
    Builder b = walk->w->b;
    Column column = walk_output(walk, type);
    build_store(b, resize(b, vector, stored_type(b, LLVMTypeOf(vector))), column.memory, SCRATCH_ALIGNMENT);
    return column;
}

static void open_loop(Walk *walk) {
    Builder b = walk->w->b;
    Value active = mask_bits(walk->w, walk->w->mask);
    Label before = LLVMGetInsertBlock(b), body = add_label(b, "lane");
    LLVMBuildBr(b, body);
    LLVMPositionBuilderAtEnd(b, body);
    walk->remaining = LLVMBuildPhi(b, LLVMTypeOf(active), "remaining");
    add_incoming(walk->remaining, active, before);
    walk->lane =
        BUILD_INTRINSIC(b, "llvm.cttz", LLVMTypeOf(active), walk->remaining, constant_of(integer_type(b, 1), true));
}

static void close_loop(Walk *walk) {
    Builder b = walk->w->b;
    Value rest = LLVMBuildAnd(b, walk->remaining, LLVMBuildAdd(b, walk->remaining, constant64(b, -1), ""), "");
    Label after = add_label(b, "lanes.done");
    add_incoming(walk->remaining, rest, LLVMGetInsertBlock(b));
    LLVMBuildCondBr(b, LLVMBuildIsNotNull(b, rest, ""), LLVMGetInstructionParent(walk->remaining), after);
    LLVMPositionBuilderAtEnd(b, after);
}

bool next_lane(Walk *walk) {
    if (walk->kind == WALK_UNROLLED) {
        walk->lane = constant32(walk->w->b, walk->steps);
        return walk->steps++ < walk->w->width;
    }
    bool opens = !walk->steps++;
    if (opens)
        open_loop(walk);
    else
        close_loop(walk);
    return opens;
}

static Value lane_slot(Walk *walk, const Column *column) {
    Builder b = walk->w->b;
    Type bytes = LLVMArrayType2(integer_type(b, 8), bytes_of(stored_type(b, column->type)));
    return LLVMBuildGEP2(b, bytes, column->memory, &walk->lane, 1, "");
}

static Value hide_from_optimiser(Builder b, Value value) {
    Type type = LLVMTypeOf(value), signature = LLVMFunctionType(type, &type, 1, false);
    Value nothing =
        LLVMGetInlineAsm(signature, "", 0, "=r,0", strlen("=r,0"), false, false, LLVMInlineAsmDialectATT, false);
    Value call = LLVMBuildCall2(b, signature, nothing, &value, 1, "");
    for (const char *const *name = (const char *[]){"memory", "nounwind", "willreturn", NULL}; *name; name++)
        LLVMAddCallSiteAttribute(call, LLVMAttributeFunctionIndex,
                                 LLVMCreateEnumAttribute(LLVMGetBuilderContext(b),
                                                         LLVMGetEnumAttributeKindForName(*name, strlen(*name)), 0));
    return call;
}

// Moving a value out of a vector register costs more than a shift, so 32-bit lanes leave two at a time. Where LLVM 22
// knows bits of the vector, it may forget to clear the upper half of the pair, so it must not know them.
static Value extract_from_pair(Builder b, Value vector, unsigned lane) {
    Value pairs =
        LLVMBuildBitCast(b, vector, LLVMVectorType(integer_type(b, 64), length_of(LLVMTypeOf(vector)) / 2), "");
    Value pair = hide_from_optimiser(b, LLVMBuildExtractElement(b, pairs, constant32(b, lane / 2), ""));
    return LLVMBuildTrunc(b, LLVMBuildLShr(b, pair, constant64(b, lane % 2 * 32), ""), integer_type(b, 32), "");
}

Value read_index(Walk *walk, const Column *column) {
    Builder b = walk->w->b;
    if (!column->whole || LLVMIsConstant(column->whole) || column->type != integer_type(b, 32))
        return read_lane(walk, column);
    return extract_from_pair(b, column->whole, walk->steps - 1);
}

Value read_lane(Walk *walk, const Column *column) {
    Builder b = walk->w->b;
    unsigned length = length_of(column->type);
    if (column->memory)
        return resize(b, build_load(b, stored_type(b, column->type), lane_slot(walk, column), 1), column->type);
    if (is_vector(column->type)) return build_slice(b, column->whole, (int)((walk->steps - 1) * length), 1, length);
    return LLVMBuildExtractElement(b, column->whole, walk->lane, "");
}

void write_lane(Walk *walk, Column *column, Value value) {
    Builder b = walk->w->b;
    if (walk->kind == WALK_LOOP)
        build_store(b, resize(b, value, stored_type(b, column->type)), lane_slot(walk, column), 1);
    else
        column->pieces[walk->steps - 1] = value;
}

Value walk_result(Walk *walk, const Column *column) {
    Widener *w = walk->w;
    if (walk->kind == WALK_UNROLLED) return build_concatenation(w->b, column->pieces, w->width);
    Type type = wide_type(w, column->type);
    return resize(w->b, build_load(w->b, stored_type(w->b, type), column->memory, SCRATCH_ALIGNMENT), type);
}

Value repeat_for_lanes(Widener *w, Value instruction) {
    unsigned count = count_operands(instruction);
    Type type = LLVMTypeOf(instruction);
    Walk walk = plan_walk(w, WALK_LOOP);
    unsigned field_count = is_void(type) ? 0 : is_struct(type) ? count_fields(type) : 1;
    Column *inputs = ALLOCATE(w->arena, Column, count), *outputs = ALLOCATE(w->arena, Column, field_count);
    Value *operands = ALLOCATE(w->arena, Value, count);
    for (unsigned i = 0; i < count; i++) {
        Value source = operand(instruction, i);
        if (!is_uniform(shape(w, source))) inputs[i] = walk_input(&walk, vector_of(w, source), LLVMTypeOf(source));
    }
    for (unsigned i = 0; i < field_count; i++)
        outputs[i] = walk_output(&walk, is_struct(type) ? field_of(type, i) : type);
    while (next_lane(&walk)) {
        for (unsigned i = 0; i < count; i++)
            operands[i] = inputs[i].type ? read_lane(&walk, &inputs[i]) : first_of(w, operand(instruction, i));
        Value copy = build_copy(w->b, instruction, operands);
        if (LLVMIsACallInst(copy))
            LLVMSetOperand(copy, LLVMGetNumOperands(copy) - 1, first_of(w, LLVMGetCalledValue(instruction)));
        for (unsigned i = 0; i < field_count; i++)
            write_lane(&walk, &outputs[i], is_struct(type) ? LLVMBuildExtractValue(w->b, copy, i, "") : copy);
    }
    w->job->report_counts.lane_by_lane += !w->is_copy;
    if (!is_struct(type)) return field_count ? walk_result(&walk, outputs) : NULL;
    Value result = LLVMGetPoison(wide_type(w, type));
    for (unsigned i = 0; i < field_count; i++)
        result = LLVMBuildInsertValue(w->b, result, walk_result(&walk, &outputs[i]), i, "");
    return result;
}
