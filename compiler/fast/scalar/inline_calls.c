// Inlines all calls into the item function, except some calls of large built-ins.
//
// Inlining goes from the top down and in program order, so that a callee is copied only along the path that its
// constant arguments take. A read from an image of a known format thus brings only that format's code.
//
// Guarantees that the only calls left to functions with bodies are to large functions of the library: pure ones, and
// those that handle an image of any format. The vectoriser makes one vector form of each, which all its callers share.
#include "compiler/bridge/transforms.h"
#include "compiler/fast/scalar/item.h"
#include "compiler/fast/scalar/passes.h"
#include "compiler/job/llvm_passes.h"
#include "compiler/job/primitives.h"

#include <stddef.h>

// In instructions. A function this small is always inlined. A larger one is inlined if all its copies fit the budget.
enum { SMALL_FUNCTION = 24, COPIES_BUDGET = 600 };

typedef struct Inliner {
    Job *job;
    List pending; // calls, the next one last
    List kept;    // calls that may stay
    Map verdicts; // whether a function can stay out of line
    Map unknown_formats;
} Inliner;

static bool is_plain(Type type) {
    for (unsigned i = 0; is_struct(type) && i < count_fields(type); i++)
        if (!is_plain(field_of(type, i))) return false;
    return !is_pointer(type) && !is_void(type) && LLVMGetTypeKind(type) != LLVMArrayTypeKind;
}

static bool can_stay_out_of_line(Inliner *inliner, Value function);

static bool is_self_contained(Inliner *inliner, Value function) {
    FOR_EACH_INSTRUCTION (instruction, function) {
        Value callee = callee_of(instruction);
        if (LLVMIsAAllocaInst(instruction)) return false;
        if (!LLVMIsACallInst(instruction) || intrinsic_of(instruction) || is_call_to(instruction, HAS_FMA_PRIMITIVE))
            continue;
        if (!is_rsqrt_estimate(instruction) && (!callee || !can_stay_out_of_line(inliner, callee))) return false;
    }
    return true;
}

static bool can_stay_out_of_line(Inliner *inliner, Value function) {
    static bool verdicts[] = {false, true};
    bool *verdict = map_get(&inliner->verdicts, function);
    if (verdict) return *verdict;
    bool can = has_annotation(function, ANNOTATION_BUILTIN) && bridge_only_reads_memory(function) &&
               is_plain(LLVMGetReturnType(LLVMGlobalGetValueType(function)));
    for (unsigned i = 0; can && i < LLVMCountParams(function); i++)
        can = is_plain(LLVMTypeOf(LLVMGetParam(function, i)));
    can = can && is_self_contained(inliner, function);
    map_set(&inliner->job->arena, &inliner->verdicts, function, &verdicts[can]);
    return can;
}

static bool has_scalar_parameters(Value function) {
    for (unsigned i = 0; i < LLVMCountParams(function); i++)
        if (is_vector(LLVMTypeOf(LLVMGetParam(function, i)))) return false;
    return true;
}

static void add_pending(void *listener, Value call) {
    Inliner *inliner = listener;
    list_add(&inliner->job->arena, &inliner->pending, call);
}

static void answer_image_format(Inliner *inliner, Value call) {
    Builder b = inliner->job->builder;
    Value image = operand(call, 0);
    int64_t format = LLVMIsAArgument(image) ? get_annotation(image, ANNOTATION_IMAGE) : 0;
    if (format) {
        bridge_replace_and_simplify(call, constant32(b, format));
        return;
    }
    position_before(b, call);
    Value load = build_load(b, LLVMTypeOf(call), build_field(b, image, offsetof(WeftImage, format)), 4);
    map_set(&inliner->job->arena, &inliner->unknown_formats, load, load);
    replace_instruction(call, load);
}

// Whether the call passes on an image format that is not known until run time. If so, the callee's parameter counts as
// such a format too.
static bool handles_any_format(Inliner *inliner, Value call) {
    Value callee = callee_of(call);
    for (unsigned i = 0; get_attribute(callee, "noinline") && i < count_operands(call); i++) {
        if (!map_get(&inliner->unknown_formats, operand(call, i))) continue;
        map_set(&inliner->job->arena, &inliner->unknown_formats, LLVMGetParam(callee, i), callee);
        return true;
    }
    return false;
}

static bool may_stay(Inliner *inliner, Value call) {
    Value callee = callee_of(call);
    return handles_any_format(inliner, call) ||
           (has_scalar_parameters(callee) && can_stay_out_of_line(inliner, callee) &&
            (get_attribute(callee, "noinline") || count_instructions(callee) > SMALL_FUNCTION));
}

static void inline_call(Inliner *inliner, Value call) {
    if (bridge_inline(call, add_pending, inliner)) return;
    (void)fprintf(inliner->job->errors, "error: the call to '%s' cannot be inlined\n", name_of(callee_of(call)));
    inliner->job->has_failed = true;
}

static void inline_pending(Inliner *inliner) {
    Job *job = inliner->job;
    while (inliner->pending.count) {
        Value call = list_pop(&inliner->pending), callee = callee_of(call);
        if (is_call_to(call, IMAGE_FORMAT_PRIMITIVE))
            answer_image_format(inliner, call);
        else if (is_call_to(call, HAS_FMA_PRIMITIVE))
            bridge_replace_and_simplify(call, constant_of(LLVMTypeOf(call), job->target->has_fma));
        else if (!callee || LLVMIsDeclaration(callee))
            continue;
        else if (may_stay(inliner, call))
            list_add(&job->arena, &inliner->kept, call);
        else
            inline_call(inliner, call);
    }
}

static bool is_worth_inlining(const List *calls, Value callee) {
    if (get_attribute(callee, "noinline")) return false;
    unsigned size = count_instructions(callee), total = 0;
    FOR_EACH (Value, call, *calls)
        if (callee_of(call) == callee && (total += size) > MAX(COPIES_BUDGET, size)) return false;
    return true;
}

// Gives the calls that stay.
static List inline_into(Inliner *inliner, Value function) {
    Arena *arena = &inliner->job->arena;
    List calls = {0};
    FOR_EACH_INSTRUCTION (instruction, function)
        if (LLVMIsACallInst(instruction) && !intrinsic_of(instruction)) list_add(arena, &calls, instruction);
    while (calls.count) add_pending(inliner, list_pop(&calls));
    for (bool changed = true; changed;) {
        inliner->kept = calls;
        inline_pending(inliner);
        List chosen = {0};
        calls = (List){0};
        FOR_EACH (Value, call, inliner->kept)
            list_add(arena, is_worth_inlining(&inliner->kept, callee_of(call)) ? &chosen : &calls, call);
        FOR_EACH (Value, call, chosen) inline_call(inliner, call);
        changed = chosen.count;
    }
    return calls;
}

void inline_calls(Job *job) {
    Inliner inliner = {.job = job};
    List functions = {0};
    list_add(&job->arena, &functions, job->kernel);
    FOR_EACH (Value, function, functions) {
        List staying = inline_into(&inliner, function);
        FOR_EACH (Value, call, staying)
            if (!list_has(&functions, callee_of(call))) list_add(&job->arena, &functions, callee_of(call));
        target_adopt_function(job->target, function);
    }
    remove_unused_functions(job);
}
