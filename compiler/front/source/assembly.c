// Lowers empty assembly statements to plain IR. An output takes the value of the input that is tied to it, and a
// "memory" clobber becomes a fence for the compiler alone:
//
//     %y = call float asm sideeffect "", "=f,0,~{memory}"(float %x)    ->    fence syncscope("singlethread") acq_rel
//                                                                            and %x in place of %y
#include "compiler/front/source/assembly.h"

#include "compiler/base/heap.h"
#include "compiler/ir/build.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

bool is_assembly(Value instruction) {
    return (LLVMIsACallInst(instruction) || LLVMIsACallBrInst(instruction)) &&
           LLVMIsAInlineAsm(LLVMGetCalledValue(instruction));
}

// Whether the text has only white space and comments, as the assemblers of x86, NVIDIA and AMD write them. A semicolon
// begins a comment for AMD but separates instructions elsewhere, so it counts as one only at the start of a line.
static bool is_blank(const char *text) {
    for (bool starts_line = true; *text;) {
        const char *end = strncmp(text, "/*", 2) == 0 ? strstr(text + 2, "*/") : NULL;
        if (end) {
            text = end + 2;
            starts_line = false;
        } else if (*text == '#' || strncmp(text, "//", 2) == 0 || (*text == ';' && starts_line)) {
            text += strcspn(text, "\n");
        } else if (isspace((unsigned char)*text) || *text == ';') {
            starts_line |= *text++ == '\n';
        } else {
            return false;
        }
    }
    return true;
}

static char *text_of(const char *(*get)(Value, size_t *), Value assembly) {
    size_t length = 0;
    const char *text = get(assembly, &length);
    return heap_text(text, length);
}

void erase_call(Value call, Value result) {
    if (LLVMIsACallBrInst(call)) {
        Builder b = LLVMCreateBuilderInContext(LLVMGetValueContext(call));
        position_before(b, call);
        LLVMBuildBr(b, LLVMGetSuccessor(call, 0));
        LLVMDisposeBuilder(b);
    }
    if (is_used(call)) LLVMReplaceAllUsesWith(call, result);
    LLVMInstructionEraseFromParent(call);
}

// An output is written through a pointer among the arguments, or else is a part of the call's result.
typedef struct Output {
    Value pointer;
    unsigned field;
} Output;

// Gives the call's result with the input in the output's place.
static Value copy_to_output(Builder b, Value input, Output output, Value result) {
    if (output.pointer) {
        build_store(b, input, output.pointer, 1);
        return result;
    }
    Type whole = LLVMTypeOf(result), type = is_struct(whole) ? field_of(whole, output.field) : whole;
    Value value = LLVMBuildCast(b, LLVMGetCastOpcode(input, false, type, false), input, type, "");
    return is_struct(whole) ? LLVMBuildInsertValue(b, result, value, output.field, "") : value;
}

// Constraints list the outputs ("=r", or "=*m" through a pointer), then the inputs, each with an argument, and then
// the clobbers. An input that is a number is tied to that output. Any other output gets zero.
static void lower_statement(Builder b, Value call) {
    position_before(b, call);
    Value result = is_void(LLVMTypeOf(call)) ? NULL : LLVMConstNull(LLVMTypeOf(call));
    char *constraints = text_of(LLVMGetInlineAsmConstraintString, LLVMGetCalledValue(call));
    Output *outputs = heap_array(strlen(constraints) + 1, sizeof *outputs);
    unsigned output_count = 0, field_count = 0, argument = 0;
    for (const char *constraint; (constraint = strsep(&constraints, ","));) {
        if (strncmp(constraint, "=*", 2) == 0)
            outputs[output_count++].pointer = operand(call, argument++);
        else if (*constraint == '=')
            outputs[output_count++].field = field_count++;
        else if (isdigit((unsigned char)*constraint))
            result = copy_to_output(b, operand(call, argument++), outputs[strtoul(constraint, NULL, 10)], result);
        else if (strcmp(constraint, "~{memory}") == 0)
            LLVMBuildFence(b, LLVMAtomicOrderingAcquireRelease, true, "");
        else
            argument++;
    }
    erase_call(call, result);
}

void lower_empty_assembly(LLVMModuleRef module) {
    size_t length = 0;
    const char *outside_functions = LLVMGetModuleInlineAsm(module, &length);
    if (is_blank(heap_text(outside_functions, length))) LLVMSetModuleInlineAsm2(module, "", 0);

    Builder b = LLVMCreateBuilderInContext(LLVMGetModuleContext(module));
    FOR_EACH_FUNCTION (function, module)
        FOR_EACH_INSTRUCTION (call, function)
            if (is_assembly(call) && is_blank(text_of(LLVMGetInlineAsmAsmString, LLVMGetCalledValue(call))))
                lower_statement(b, call);
    LLVMDisposeBuilder(b);
}
