// The requests that make or describe portable bitcode.
#include "compiler/program/build.h"

#include "compiler/program/check.h"
#include "compiler/program/describe.h"
#include "compiler/program/front_end.h"
#include "compiler/program/portable.h"

#include <llvm-c/Linker.h>

// Lines cost time, so only a module that draws complaints gets them, from a second translation. An object keeps
// them for the messages of a later link.
static LLVMModuleRef translate_with_lines(Translation translation, FILE *log) {
    translation.with_lines = true;
    translation.includes = NULL;
    translation.include_count = 0;
    translation.log = NULL;
    return translate_source(open_context(log), &translation);
}

HelperStatus build_source(const HelperRequest *request, bool with_names, HelperReply *reply, FILE *log) {
    BuildOptions options;
    if (!options_parse(request->options, STAGE_COMPILE, &options, log)) return HELPER_BAD_OPTIONS;
    Translation translation = {
        .source = request->inputs[0],
        .headers = request->headers,
        .header_count = request->header_count,
        .options = &options,
        .with_names = with_names,
        .log = log,
    };
    LLVMModuleRef module = translate_source(open_context(log), &translation);
    reply->includes = translation.includes;
    reply->include_count = translation.include_count;
    reply->is_repeatable = !translation.reads_clock;
    if (!module) return HELPER_FAILED;

    SymbolGraph graph = symbol_graph(module);
    if (!check_executable(&graph, NULL)) {
        LLVMModuleRef with_lines = translate_with_lines(translation, log);
        if (with_lines) graph = symbol_graph(with_lines);
        if (request->kind == REQUEST_BUILD && !check_executable(&graph, log)) return HELPER_FAILED;
    }
    if (request->kind == REQUEST_BUILD) describe_executable(&graph, reply);
    reply->output = write_portable(graph.module);
    return HELPER_OK;
}

// The linker drops an inline function that nothing uses yet, though a later input may.
static void keep_inline_functions(LLVMModuleRef module) {
    for (LLVMValueRef function = LLVMGetFirstFunction(module); function; function = LLVMGetNextFunction(function))
        if (LLVMGetLinkage(function) == LLVMLinkOnceODRLinkage) LLVMSetLinkage(function, LLVMWeakODRLinkage);
}

HelperStatus link_bitcode(const HelperRequest *request, HelperReply *reply, FILE *log) {
    bool is_link = request->kind == REQUEST_LINK;
    BuildOptions options;
    if (!options_parse(request->options, is_link ? STAGE_LINK : STAGE_COMPILE, &options, log))
        return HELPER_BAD_OPTIONS;

    LLVMContextRef context = open_context(log);
    LLVMModuleRef program = NULL;
    for (size_t i = 0; i < request->input_count; i++) {
        LLVMModuleRef input = read_portable(context, request->inputs[i], log);
        if (!input) return HELPER_BAD_BITCODE;
        keep_inline_functions(input);
        if (!program)
            program = input;
        else if (LLVMLinkModules2(program, input))
            return HELPER_FAILED;
    }

    reply->is_library = options.effects & EFFECT_CREATE_LIBRARY;
    if (!reply->is_library) {
        // Link options that relax arithmetic are permissions, which need not be used.
        record_effects(program, options.effects & EFFECT_ARGUMENT_INFO);
        SymbolGraph graph = symbol_graph(program);
        if (!check_executable(&graph, log)) return HELPER_FAILED;
        describe_executable(&graph, reply);
    }
    if (is_link) reply->output = write_portable(program);
    return HELPER_OK;
}
