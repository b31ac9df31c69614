// The parts of a target that are the same for every processor.
#include "compiler/target/machine.h"

#include "compiler/base/heap.h"

#include <llvm-c/Support.h>
#include <string.h>

// Without the first two options, the back end takes time that grows with the square of a block's length. Without the
// third, a pragma on a loop could make the loop vectoriser reorder a sum of floats. The fourth saves following every
// register for the sake of variables, which optimised code does not describe. The last keeps loop-load-elim from
// assuming that counters do not wrap, which is unsafe (see bridge/scalar_evolution.cpp).
static void set_llvm_options(const char *const *further) {
    static const char *const common[] = {"",
                                         "-has-predecessor-max-steps=256",
                                         "-misched-limit=64",
                                         "-hints-allow-reordering=false",
                                         "-experimental-debug-variable-locations=false",
                                         "-loop-load-elimination-scev-check-threshold=0"};
    static const char **options;
    if (options) return;
    size_t count = 0;
    for (size_t i = 0; i < COUNT_OF(common); i++) APPEND(options, count, common[i]);
    for (; *further; further++) APPEND(options, count, *further);
    LLVMParseCommandLineOptions((int)count, options, "");
}

void create_machine(Target *target, const char *processor, const char *features, const char *const *options,
                    bool optimise) {
    set_llvm_options(options);
    LLVMTargetRef back_end = NULL;
    LLVMGetTargetFromTriple(target->triple, &back_end, NULL);
    target->machine = LLVMCreateTargetMachine(back_end, target->triple, processor, features,
                                              optimise ? LLVMCodeGenLevelDefault : LLVMCodeGenLevelNone, LLVMRelocPIC,
                                              LLVMCodeModelSmall);
    target->layout = LLVMCreateTargetDataLayout(target->machine);
}

LLVMValueRef target_build_rsqrt_estimate(const Target *target, LLVMBuilderRef b, LLVMValueRef x) {
    enum { SHORTEST = 4 };
    if (!is_vector(LLVMTypeOf(x)))
        return LLVMBuildExtractElement(b, build_register_estimate(target, b, build_splat(b, x, SHORTEST)),
                                       constant32(b, 0), "");
    unsigned length = length_of(LLVMTypeOf(x)), step = MAX(SHORTEST, MIN(length, target->vector_bits / 32));
    unsigned count = MAX(1, length / step);
    Value pieces[count];
    for (unsigned i = 0; i < count; i++)
        pieces[i] = build_register_estimate(target, b, build_slice(b, x, (int)(i * step), 1, step));
    return build_slice(b, build_concatenation(b, pieces, count), 0, 1, length);
}

void build_assembly(Builder b, const char *text, const char *constraints, Value *values, unsigned count) {
    Type types[count + 1];
    for (unsigned i = 0; i < count; i++) types[i] = LLVMTypeOf(values[i]);
    Type type = LLVMFunctionType(LLVMVoidTypeInContext(LLVMGetBuilderContext(b)), types, count, false);
    Value assembly = LLVMGetInlineAsm(type, text, strlen(text), constraints, strlen(constraints), true, false,
                                      LLVMInlineAsmDialectATT, false);
    LLVMBuildCall2(b, type, assembly, values, count, "");
}

void build_bypass(Builder b, const char *head, const char *constraints, const char *label) {
    LLVMMetadataRef location = LLVMGetCurrentDebugLocation2(b);
    LLVMSetCurrentDebugLocation2(b, NULL);
    build_assembly(b, head, constraints, NULL, 0);
    LLVMSetCurrentDebugLocation2(b, location);
    build_assembly(b, label ? heap_format("%s: nop", label) : "nop", constraints, NULL, 0);
}

void receive_stack_arguments(Value function) {
    LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(function));
    unsigned by_value = LLVMGetEnumAttributeKindForName("byval", strlen("byval"));
    LLVMAddAttributeAtIndex(function, LLVMCountParams(function),
                            LLVMCreateTypeAttribute(context, by_value, LLVMInt64TypeInContext(context)));
}
