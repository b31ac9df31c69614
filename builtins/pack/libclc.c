// Adapts libclc, LLVM's library of OpenCL C built-ins, so that it supplies the functions that we do not define. Its
// build for nvptx64 is used, because that holds its generic code with nothing specific to a GPU.
//
// Functions that we define are dropped, and so is every function that takes a pointer: the address space is part of its
// mangled name, and nvptx64 numbers the spaces differently from SPIR. The vector overloads of large functions, and of
// those whose scalar overload is ours, are rewritten to call the scalar one for each component.
#include "builtins/pack/pack.h"

#include "compiler/bridge/value_mapping.h"
#include "compiler/library/mangled_name.h"
#include "compiler/lower/retarget.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    NVPTX_CONSTANT_SPACE = 4,
    LARGE_FUNCTION = 20, // instructions
    MAX_PARAMETERS = 3,  // of a function that works component by component
};

static Type result_type(Value function) { return LLVMGetReturnType(LLVMGlobalGetValueType(function)); }

static bool has_base_name(Value function, const char *const *names) {
    MangledName parts;
    if (!mangled_name_parse(&parts, name_of(function))) return false;
    for (; *names; names++)
        if (strncmp(parts.base, *names, parts.base_length) == 0 && (*names)[parts.base_length] == '\0') return true;
    return false;
}

// Whether the function is an overloaded built-in without a pointer among its parameters.
static bool is_usable(Value function) {
    if (strncmp(name_of(function), "_Z", 2) != 0) return false;
    for (Value parameter = LLVMGetFirstParam(function); parameter; parameter = LLVMGetNextParam(parameter))
        if (is_pointer(LLVMTypeOf(parameter))) return false;
    return true;
}

// The overload that does a vector function's work for one component, if there is one. In a mangled name a vector
// is Dv4_f, and S_ repeats the first vector.
static Value scalar_overload(LLVMModuleRef libclc, Value function) {
    static const char *const whole_vectors[] = {"cross", "normalize", "fast_normalize", "select", NULL};
    MangledName parts;
    if (!is_vector(result_type(function)) || has_base_name(function, whole_vectors) ||
        !mangled_name_parse(&parts, name_of(function)))
        return NULL;
    char name[MANGLED_NAME_LIMIT];
    int length = snprintf(name, sizeof name, "_Z%d%.*s", parts.base_length, parts.base_length, parts.base);
    char first_element = '\0';
    for (const char *at = parts.parameters; *at; at++) {
        bool repeats = *at == 'S';
        bool vector = *at == 'D';
        if (repeats || vector) at = strchr(at, '_') + vector;
        if (vector && !first_element) first_element = *at;
        name[length++] = *(repeats ? &first_element : at);
    }
    name[length] = '\0';
    return LLVMGetNamedFunction(libclc, name);
}

// Makes a function internal and nameless, so that it is deleted unless something still calls it.
static void discard(Value function) {
    LLVMSetLinkage(function, LLVMInternalLinkage);
    set_name(function, "");
}

static void replace_with_wrapper(LLVMModuleRef libclc, Value function, Value scalar) {
    LLVMContextRef context = LLVMGetModuleContext(libclc);
    char name[MANGLED_NAME_LIMIT];
    snprintf(name, sizeof name, "%s", name_of(function));
    discard(function);
    Value wrapper = LLVMAddFunction(libclc, name, LLVMGlobalGetValueType(function));
    copy_attributes(scalar, wrapper);

    Builder builder = LLVMCreateBuilderInContext(context);
    LLVMPositionBuilderAtEnd(builder, LLVMAppendBasicBlockInContext(context, wrapper, ""));
    Value result = LLVMGetPoison(result_type(wrapper));
    unsigned count = LLVMCountParams(wrapper);
    for (unsigned component = 0; component < LLVMGetVectorSize(LLVMTypeOf(result)); component++) {
        Value index = LLVMConstInt(LLVMInt64TypeInContext(context), component, false);
        Value arguments[MAX_PARAMETERS];
        for (unsigned i = 0; i < count; i++) {
            Value whole = LLVMGetParam(wrapper, i);
            arguments[i] = is_vector(LLVMTypeOf(whole)) ? LLVMBuildExtractElement(builder, whole, index, "") : whole;
        }
        Value call = LLVMBuildCall2(builder, LLVMGlobalGetValueType(scalar), scalar, arguments, count, "");
        result = LLVMBuildInsertElement(builder, result, call, index, "");
    }
    LLVMBuildRet(builder, result);
    LLVMDisposeBuilder(builder);
}

// Makes vector overloads call the scalar one if that is ours, so that it serves every size, or if it is large, so that
// the compiler need vectorise only one copy of it.
static void wrap_vector_overloads(LLVMModuleRef libclc, LLVMModuleRef library) {
    for (Value function = LLVMGetLastFunction(libclc); function; function = LLVMGetPreviousFunction(function)) {
        if (LLVMIsDeclaration(function) || defines_function(library, name_of(function))) continue;
        Value scalar = scalar_overload(libclc, function);
        if (scalar && (defines_function(library, name_of(scalar)) || count_instructions(scalar) > LARGE_FUNCTION))
            replace_with_wrapper(libclc, function, scalar);
    }
}

// Our definition wins, also for the calls that libclc's other functions make.
static void replace_with_declaration(LLVMModuleRef libclc, Value function) {
    char name[MANGLED_NAME_LIMIT];
    snprintf(name, sizeof name, "%s", name_of(function));
    discard(function);
    LLVMReplaceAllUsesWith(function, LLVMAddFunction(libclc, name, LLVMGlobalGetValueType(function)));
}

static Type renumber_space(Type type) {
    if (!is_pointer(type) || LLVMGetPointerAddressSpace(type) != NVPTX_CONSTANT_SPACE) return type;
    return LLVMPointerTypeInContext(LLVMGetTypeContext(type), SPACE_CONSTANT);
}

static void drop_metadata(Value instruction) {
    size_t count;
    LLVMValueMetadataEntry *entries = LLVMInstructionGetAllMetadataOtherThanDebugLoc(instruction, &count);
    for (unsigned i = 0; i < count; i++)
        LLVMSetMetadata(instruction, LLVMValueMetadataEntriesGetKind(entries, i), NULL);
    LLVMDisposeValueMetadataEntries(entries);
}

void convert_libclc(LLVMModuleRef libclc, LLVMModuleRef library) {
    FOR_EACH_FUNCTION (function, libclc) {
        if (!LLVMIsDeclaration(function) && (LLVMGetLinkage(function) == LLVMInternalLinkage || !is_usable(function)))
            discard(function);
    }
    FOR_EACH_TABLE (table, libclc) LLVMSetLinkage(table, LLVMInternalLinkage);
    wrap_vector_overloads(libclc, library);
    FOR_EACH_FUNCTION (function, libclc) {
        if (!LLVMIsDeclaration(function) && defines_function(library, name_of(function)))
            replace_with_declaration(libclc, function);
    }
    run_passes(libclc, "globaldce");
    bridge_retype(libclc, renumber_space);
    leave_spir(libclc);
    // libclc's metadata includes type-based alias information, which would not agree with a kernel's.
    FOR_EACH_FUNCTION (function, libclc)
        FOR_EACH_INSTRUCTION (instruction, function) drop_metadata(instruction);
}
