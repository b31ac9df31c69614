// The vectoriser's entry points. They test whether a module can be widened, declare the wide function, and make one
// vector form of a called function for each of the first few patterns of uniform and varying arguments.
#include "compiler/fast/widen/widen.h"

#include "compiler/bridge/transforms.h"
#include "compiler/fast/widen/widener.h"

#include <stdio.h>

static const char *instruction_obstacle(Value instruction) {
    Value callee = callee_of(instruction);
    if (pointer_of(instruction) && element_bits(accessed_type(instruction)) % 8)
        return "it keeps single bits in memory";
    if (LLVMIsACallInst(instruction) && LLVMIsAInlineAsm(LLVMGetCalledValue(instruction)))
        return "it has inline assembly";
    if (callee && LLVMIsDeclaration(callee) && is_aggregate(LLVMTypeOf(instruction)) &&
        !bridge_is_elementwise(intrinsic_of(instruction)))
        return "it calls a function that has no vector form";
    return NULL;
}

const char *widening_obstacle(LLVMModuleRef module) {
    FOR_EACH_FUNCTION (function, module)
        FOR_EACH_INSTRUCTION (instruction, function) {
            const char *obstacle = instruction_obstacle(instruction);
            if (obstacle) return obstacle;
            // Only the item function has a frame.
            if (LLVMIsAAllocaInst(instruction) && LLVMGetLinkage(function) == LLVMInternalLinkage)
                return "a built-in keeps a variable in memory";
        }
    return NULL;
}

static Value declare_wide_function(Widener *w, Value function, const char *name, bool takes_mask) {
    unsigned count = LLVMCountParams(function);
    Type *types = ALLOCATE(w->arena, Type, count + 1);
    for (unsigned i = 0; i < count; i++) {
        Value parameter = LLVMGetParam(function, i);
        types[i] = is_exact(shape(w, parameter)) ? LLVMTypeOf(parameter) : wide_type(w, LLVMTypeOf(parameter));
    }
    types[count] = wide_type(w, integer_type(w->b, 32));
    Type result = wide_type(w, LLVMGetReturnType(LLVMGlobalGetValueType(function)));
    Value wide = LLVMAddFunction(w->job->module, name, LLVMFunctionType(result, types, count + takes_mask, false));
    LLVMSetLinkage(wide, LLVMGetLinkage(function));
    add_attribute(wide, "nounwind", 0);
    target_adopt_function(w->target, wide);
    for (unsigned i = 0; i < count; i++) {
        Value parameter = LLVMGetParam(function, i), copy = LLVMGetParam(wide, i);
        size_t length;
        const char *parameter_name = LLVMGetValueName2(parameter, &length);
        LLVMSetValueName2(copy, parameter_name, length);
        define(w, parameter, is_exact(shape(w, parameter)) ? (Lanes){.first = copy} : (Lanes){.vector = copy});
    }
    return wide;
}

static Value widen(Job *job, Value function, unsigned width, bool takes_mask) {
    assert(width > 1 && width <= WEFT_MAX_WIDTH && is_power_of_two(width));
    Widener w = {.job = job,
                 .arena = &job->arena,
                 .target = job->target,
                 .analysis = analyse_divergence(&job->arena, function, SCOPE_PACKET),
                 .b = LLVMCreateBuilderInContext(job->context),
                 .width = width};
    char name[256];
    snprintf(name, sizeof name, "%.240s.x%u", name_of(function), width);
    Value wide = declare_wide_function(&w, function, name, takes_mask);
    LLVMPositionBuilderAtEnd(w.b, LLVMAppendBasicBlockInContext(job->context, wide, "entry"));
    if (takes_mask) {
        Value lanes = LLVMGetLastParam(wide);
        w.mask = LLVMBuildICmp(w.b, LLVMIntSLT, lanes, LLVMConstNull(LLVMTypeOf(lanes)), "mask");
    }
    widen_body(&w);
    LLVMDisposeBuilder(w.b);
    return wide;
}

Value widen_function(Job *job, Value function, unsigned width) { return widen(job, function, width, false); }

// The vector forms of one function. Each has a set of varying parameters, with a bit for each.
enum { SPECIAL_FORMS = 4 };
typedef struct Forms {
    unsigned count;
    uint64_t varying[SPECIAL_FORMS + 1];
    Value functions[SPECIAL_FORMS + 1];
} Forms;

Value widen_callee(Widener *w, Value call) {
    Value function = callee_of(call);
    Forms *forms = map_get(&w->job->wide_functions, function);
    if (!forms) map_set(w->arena, &w->job->wide_functions, function, forms = ALLOCATE(w->arena, Forms, 1));
    uint64_t varying = 0;
    for (unsigned i = 0; i < count_operands(call); i++)
        varying |= (uint64_t)!is_uniform(shape(w, operand(call, i))) << i;
    unsigned form = 0;
    while (form < MIN(forms->count, SPECIAL_FORMS) && forms->varying[form] != varying) form++;
    if (form < forms->count) return forms->functions[form];

    // A chain of calls could double the number of forms at each level, so the last one serves all other calls.
    if (form == SPECIAL_FORMS) varying = UINT64_MAX;
    for (unsigned i = 0; i < count_operands(call); i++)
        if (varying >> i & 1)
            set_annotation(LLVMGetParam(function, i), ANNOTATION_VARYING, 1);
        else
            remove_annotation(LLVMGetParam(function, i), ANNOTATION_VARYING);
    forms->count++;
    forms->varying[form] = varying;
    forms->functions[form] = widen(w->job, function, w->width, true);
    LLVMSetFunctionCallConv(forms->functions[form], LLVMFastCallConv);
    return forms->functions[form];
}
