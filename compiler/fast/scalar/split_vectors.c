// Splits arithmetic on OpenCL vectors, such as float4, into arithmetic on their components. Swizzles then cost nothing,
// and each component has a shape of its own. Loads and stores stay whole.
//
//     c = a * b.wzyx;          c.x = a.x * b.w;  c.y = a.y * b.z;  c.z = a.z * b.y;  c.w = a.w * b.x;
//
// A function that hardly looks at components is left alone. The vectors of its lanes then lie end to end in the
// registers, as they do in memory, and nothing need be transposed.
#include "compiler/analysis/divergence.h"
#include "compiler/bridge/transforms.h"
#include "compiler/fast/scalar/passes.h"
#include "compiler/ir/build.h"
#include "compiler/job/llvm_passes.h"

static bool is_elementwise(Value value) {
    if (LLVMIsACastInst(value)) return length_of(LLVMTypeOf(operand(value, 0))) == length_of(LLVMTypeOf(value));
    return LLVMIsABinaryOperator(value) || LLVMIsACmpInst(value) || LLVMIsASelectInst(value) ||
           bridge_is_elementwise(intrinsic_of(value));
}

// Whether the vector is a few operations on vectors that were put together from scalars.
static bool is_made_of_scalars(Value vector, unsigned *budget) {
    if (!LLVMIsAInstruction(vector) || !is_vector(LLVMTypeOf(vector))) return true;
    if (!(*budget)--) return false;
    if (LLVMIsAInsertElementInst(vector) ? !LLVMIsAConstantInt(operand(vector, 2))
                                         : !LLVMIsAShuffleVectorInst(vector) && !is_elementwise(vector))
        return false;
    for (unsigned i = 0; i < count_operands(vector); i++)
        if (!is_made_of_scalars(operand(vector, i), budget)) return false;
    return true;
}

static Value build_component(Builder b, Value vector, int index) {
    Type type = LLVMTypeOf(vector), element = element_of(type);
    if (!is_vector(type)) return vector;
    if (index < 0) return LLVMGetPoison(element);
    if (!LLVMIsAInstruction(vector)) return LLVMBuildExtractElement(b, vector, constant32(b, index), "");
    if (LLVMIsAInsertElementInst(vector))
        return build_component(b, operand(vector, LLVMConstIntGetSExtValue(operand(vector, 2)) == index), index);
    if (LLVMIsAShuffleVectorInst(vector)) {
        int from = LLVMGetMaskValue(vector, index), length = (int)length_of(LLVMTypeOf(operand(vector, 0)));
        return build_component(b, operand(vector, from >= length), from < 0 ? -1 : from % length);
    }
    Value parts[count_operands(vector)];
    for (unsigned i = 0; i < count_operands(vector); i++) parts[i] = build_component(b, operand(vector, i), index);
    return build_with_type(b, vector, element, parts);
}

// Takes apart vectors that are only put together to be read by component, such as an image's coordinates. They should
// not count when deciding whether to split the others. Returns whether the function has any vectors.
static bool scalarise_coordinates(Job *job, Value function) {
    enum { LONGEST = 4, MOST_OPERATIONS = 16 };
    bool has_vectors = false;
    FOR_EACH_INSTRUCTION (instruction, function) {
        int64_t index;
        has_vectors |= is_vector(LLVMTypeOf(instruction));
        if (!LLVMIsAExtractElementInst(instruction) || !is_constant_integer(operand(instruction, 1), &index)) continue;
        Value vector = operand(instruction, 0);
        unsigned length = length_of(LLVMTypeOf(vector));
        if (length > LONGEST || (uint64_t)index >= length || !is_made_of_scalars(vector, &(unsigned){MOST_OPERATIONS}))
            continue;
        position_before(job->builder, instruction);
        replace_instruction(instruction, build_component(job->builder, vector, (int)index));
    }
    return has_vectors;
}

static bool handles_components(Value instruction) {
    LLVMOpcode opcode = opcode_of(instruction);
    if (opcode == LLVMExtractElement || opcode == LLVMInsertElement || opcode == LLVMShuffleVector) return true;
    if (opcode == LLVMSelect)
        return is_vector(LLVMTypeOf(instruction)) && !is_vector(LLVMTypeOf(operand(instruction, 0)));
    return call_suffix(instruction, "llvm.vector.reduce.");
}

static bool is_better_split(Job *job, Value function) {
    enum { WHOLE_PER_COMPONENT = 6 };
    normalise_function(job, function);
    const Divergence *analysis = analyse_divergence(&job->arena, function, SCOPE_GROUP);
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
    FOR_EACH_FUNCTION (function, job->module) {
        if (!scalarise_coordinates(job, function)) continue;
        run_llvm_passes(job, function, "early-cse,adce");
        if (is_better_split(job, function))
            run_llvm_passes(job, function, "expand-reductions,scalarizer<no-load-store>,early-cse");
        run_llvm_passes(job, function, "instcombine<no-verify-fixpoint>,loop-mssa(licm),simplifycfg,adce");
    }
}
