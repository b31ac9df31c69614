// The x86-64 target: its four instruction-set levels, their costs, their estimate and permutation instructions, and
// the ways around faults of its back end.
#include "compiler/target/machine.h"

#include <string.h>

typedef struct Level {
    const char *name;
    const char *tuning;
    Target target;
} Level;

static const Level levels[] = {
    {"x86-64", "", {.vector_bits = 128, .vector_registers = 16}},
    {"x86-64-v2", "", {.vector_bits = 128, .vector_registers = 16}},
    {"x86-64-v3",
     "+fast-gather,+fast-variable-crosslane-shuffle,+fast-variable-perlane-shuffle",
     {.vector_bits = 256,
      .vector_registers = 16,
      .has_fma = true,
      .has_half_conversions = true,
      .has_masked_loads = true,
      .has_gather = true,
      .has_permutation = true}},
    {"x86-64-v4",
     "+fast-gather,-prefer-256-bit",
     // Two faults of LLVM 22. The pass that shortens encodings may drop a mask that is still needed. And where only one
     // lane of a truncating store is active, the back end writes the whole element, over its neighbours.
     {.omissions = {.pass = "x86-compress-evex", .truncating_stores = true},
      .vector_bits = 512,
      .vector_registers = 32,
      .has_fma = true,
      .has_half_conversions = true,
      .has_long_conversions = true,
      .has_mask_registers = true,
      .has_masked_loads = true,
      .has_gather = true,
      .has_permutation = true}},
};

static const Costs costs = {
    .spaced_access = 3,
    .gathered_access = 8,
    .operations_per_gather = 4,
    .operations_a_cycle = 3,
    .simple_latency = 1,
    .arithmetic_latency = 4,
    .division_latency = 12,
};

const char target_highest_level[] = "x86-64-v4";

bool target_open(Target *target, const char *instruction_set, bool optimise) {
    const Level *level = levels;
    while (strcmp(level->name, instruction_set) != 0)
        if (++level == levels + COUNT_OF(levels)) return false;
    LLVMInitializeX86TargetInfo();
    LLVMInitializeX86Target();
    LLVMInitializeX86TargetMC();
    LLVMInitializeX86AsmPrinter();
    LLVMInitializeX86AsmParser(); // for bypasses
    *target = level->target;
    target->costs = costs;
    target->stack_register = 7;
    target->largest_page = 4 << 10;
    target->triple = "x86_64-unknown-linux-gnu";
    create_machine(target, level->name, level->tuning, (const char *[]){NULL}, optimise);
    return true;
}

void target_adopt_function(const Target *target, LLVMValueRef function) {
    set_annotation(function, "prefer-vector-width", target->vector_bits);
    set_annotation(function, "min-legal-vector-width", target->vector_bits);
}

// AVX-512's estimate differs from the older one, so there it is used for vectors of every length.
Value build_register_estimate(const Target *target, Builder b, Value x) {
    static const char *const older[] = {"llvm.x86.sse.rsqrt.ps", "llvm.x86.avx.rsqrt.ps.256"};
    static const char *const masked[] = {"llvm.x86.avx512.rsqrt14.ps.128", "llvm.x86.avx512.rsqrt14.ps.256",
                                         "llvm.x86.avx512.rsqrt14.ps.512"};
    Type type = LLVMTypeOf(x);
    unsigned length = length_of(type);
    if (!target->has_mask_registers) return BUILD_INTRINSIC(b, older[length / 8], type, x);
    return BUILD_INTRINSIC(b, masked[length / 8], type, x, LLVMConstNull(type),
                           LLVMConstAllOnes(integer_type(b, MAX(8, length))));
}

LLVMValueRef target_build_permutation(LLVMBuilderRef b, LLVMValueRef vector, LLVMValueRef indices) {
    Type type = LLVMTypeOf(indices);
    const char *name = length_of(type) == 8 ? "llvm.x86.avx2.permd" : "llvm.x86.avx512.permvar.si.512";
    return LLVMBuildBitCast(b, BUILD_INTRINSIC(b, name, type, LLVMBuildBitCast(b, vector, type, ""), indices),
                            LLVMTypeOf(vector), "");
}

// LLVM 22 computes `(short)(x * y >> k)` with pmulhw if the longs x and y fit in shorts, and then loses the sign. It
// does not see the product once a hidden zero has been added.
static Value rewrite_truncation(Builder b, Value truncation) {
    Type type = LLVMTypeOf(truncation);
    Value shift = operand(truncation, 0);
    if (!is_vector(type) || element_bits(type) > 16 || element_bits(LLVMTypeOf(shift)) != 64) return NULL;
    if (opcode_of(shift) != LLVMLShr && opcode_of(shift) != LLVMAShr) return NULL;
    if (opcode_of(operand(shift, 0)) != LLVMMul) return NULL;
    position_before(b, truncation);
    Value zero = build_splat(b, build_hidden(b, constant64(b, 0)), length_of(type));
    Value product = LLVMBuildAdd(b, operand(shift, 0), zero, "");
    return LLVMBuildTrunc(b, LLVMBuildBinOp(b, opcode_of(shift), product, operand(shift, 1), ""), type, "");
}

LLVMValueRef target_rewrite(LLVMBuilderRef b, LLVMValueRef instruction) {
    return LLVMIsATruncInst(instruction) ? rewrite_truncation(b, instruction) : NULL;
}
