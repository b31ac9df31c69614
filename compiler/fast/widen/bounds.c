// Tests with scalar arithmetic whether a bounds check passes in every lane. If x has a stride of 1, then `x < n` holds
// in all lanes when it holds for the first and n is more than width - 1 beyond it. That is cheaper than a vector
// comparison, and decides whether a packet can run the copy of the code that has no masks.
#include "compiler/bridge/transforms.h"
#include "compiler/fast/widen/widener.h"

// `first` rises by `span` over the lanes.
static Value compare_run(Builder b, LLVMIntPredicate predicate, Value first, int64_t span, Value bound) {
    Type type = LLVMTypeOf(first);
    Value is_beyond = LLVMBuildICmp(b, LLVMIntUGT, LLVMBuildSub(b, bound, first, ""), constant_of(type, span), "");
    if (predicate == LLVMIntNE) return is_beyond;
    Value holds = LLVMBuildICmp(b, predicate, first, bound, "");
    if (predicate == LLVMIntSLT || predicate == LLVMIntSLE || predicate == LLVMIntULT || predicate == LLVMIntULE)
        return LLVMBuildAnd(b, holds, is_beyond, "");
    bool is_signed = predicate == LLVMIntSGT || predicate == LLVMIntSGE;
    int64_t highest = is_signed ? INT64_MAX >> (64 - element_bits(type)) : -1;
    return LLVMBuildAnd(
        b, holds, LLVMBuildICmp(b, is_signed ? LLVMIntSLE : LLVMIntULE, first, constant_of(type, highest - span), ""),
        "");
}

static Value prove_comparison(Widener *w, Value comparison, bool wanted) {
    enum { LONGEST_STRIDE = 1 << 16 };
    unsigned side = is_uniform(shape(w, operand(comparison, 0)));
    Value rising = operand(comparison, side), bound = operand(comparison, !side);
    Shape run = shape(w, rising);
    Type type = LLVMTypeOf(rising);
    LLVMIntPredicate predicate = bridge_orient_predicate(LLVMGetICmpPredicate(comparison), side, !wanted);
    if (!is_exact(run) || run.stride <= 0 || run.stride > LONGEST_STRIDE || !is_uniform(shape(w, bound))) return NULL;
    if (!is_integer(type) || element_bits(type) < 32 || predicate == LLVMIntEQ) return NULL;
    return compare_run(w->b, predicate, first_of(w, rising), run.stride * (w->width - 1), first_of(w, bound));
}

Value prove_in_all_lanes(Widener *w, Value condition, bool wanted) {
    Builder b = w->b;
    Value parts[2];
    if (is_uniform(shape(w, condition)))
        return wanted ? first_of(w, condition) : LLVMBuildNot(b, first_of(w, condition), "");
    if (LLVMIsAICmpInst(condition)) return prove_comparison(w, condition, wanted);
    if (!split_conjunction(condition, wanted, parts)) return NULL;
    for (unsigned i = 0; i < 2; i++)
        if (!(parts[i] = prove_in_all_lanes(w, parts[i], wanted))) return NULL;
    return LLVMBuildSelect(b, parts[0], parts[1], LLVMConstNull(LLVMTypeOf(condition)), "");
}
