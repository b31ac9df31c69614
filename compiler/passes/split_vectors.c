// Splits arithmetic on OpenCL vectors into components, which makes swizzles free and lets each have its own shape.
// Loads and stores stay whole. Code that hardly looks at components is left alone: its lanes then lie end to end, as
// they do in memory, and nothing need be transposed.
#include "compiler/passes/passes.h"
#include "compiler/vectorise/analysis.h"

static bool handles_components(Value instruction) {
    LLVMOpcode opcode = opcode_of(instruction);
    if (opcode == LLVMExtractElement || opcode == LLVMInsertElement || opcode == LLVMShuffleVector) return true;
    if (opcode == LLVMSelect)
        return is_vector(LLVMTypeOf(instruction)) && !is_vector(LLVMTypeOf(operand(instruction, 0)));
    return call_suffix(instruction, "llvm.vector.reduce.");
}

static bool is_better_split(Job *job, Value function) {
    enum { WHOLE_PER_COMPONENT = 6 };
    bool has_vectors = false;
    FOR_EACH_INSTRUCTION (instruction, function) has_vectors |= is_vector(LLVMTypeOf(instruction));
    if (!has_vectors) return false;
    normalise_function(job, function);
    const Analysis *analysis = analyse(&job->arena, function, SCOPE_GROUP);
    double on_components = 0, on_wholes = 0;
    FOR_EACH_BLOCK (block, &analysis->flow)
        FOR_EACH_IN_BLOCK (instruction, block->label) {
            Type type = LLVMTypeOf(instruction);
            if (function == job->kernel && is_uniform(shape_of(analysis, instruction))) continue;
            if (handles_components(instruction) || (is_vector(type) && !is_power_of_two(length_of(type))))
                on_components += weight_of(block);
            else if (is_vector(type) && !LLVMIsAPHINode(instruction))
                on_wholes += weight_of(block) * length_of(type) / 4;
        }
    return on_components * WHOLE_PER_COMPONENT > on_wholes;
}

void split_vectors(Job *job) {
    FOR_EACH_FUNCTION (function, job->module)
        if (!LLVMIsDeclaration(function) && is_better_split(job, function))
            run_stock_passes(job, function, "expand-reductions,scalarizer<no-load-store>,early-cse");
}
