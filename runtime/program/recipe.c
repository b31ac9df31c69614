// Records how a module was built, at the time of the build, since its inputs and included files may be gone by the
// time that a launch is captured.
//
// Many host programs store binaries and build from those. A binary has no source, so each recipe also goes into the
// kernel cache under the hash of its bitcode, where the build from the binary finds it again.
#include "runtime/program/recipe.h"

#include "runtime/compiler_client/cache.h"
#include "runtime/compiler_client/compiler.h"

#include <errno.h>
#include <unistd.h>

// Compiling and building a source may give the same bitcode.
static Hash recipe_key(ByteSpan bitcode, bool is_executable) {
    Hash key = hash_of(bitcode.data, bitcode.size);
    hash_add_text(&key, is_executable ? "recipe of an executable" : "recipe of an object");
    hash_add_text(&key, weftcl_build_id);
    return key;
}

static bool write_cached_recipe(CaptureWriter *writer, const Binary *binary) {
    bool is_executable = binary->type == CL_PROGRAM_BINARY_TYPE_EXECUTABLE;
    ByteSpan recipe = cache_enabled() ? cache_load(recipe_key(binary->bitcode, is_executable)) : (ByteSpan){0};
    write_bytes(writer, recipe.data, recipe.size);
    deallocate((void *)recipe.data);
    return recipe.size;
}

static void write_binary_step(CaptureWriter *writer, const Binary *binary, StepAction action, const char *options) {
    size_t size = binary_size(binary);
    unsigned char *bytes = allocate(size);
    if (bytes)
        binary_write(binary, bytes);
    else
        writer->error = ENOMEM;
    write_record(writer, RECORD_STEP, NUMBERS(STEP_BINARY, action), STRINGS({bytes, size}, text_span(options)));
    deallocate(bytes);
}

void recipe_write(CaptureWriter *writer, const Module *module) {
    const Binary *binary = module_binary(module);
    if (module->recipe.size)
        write_bytes(writer, module->recipe.data, module->recipe.size);
    else if (!write_cached_recipe(writer, binary))
        write_binary_step(writer, binary, module_is_executable(module) ? STEP_BUILD : STEP_ONLY_CREATE, "");
}

static void write_included_files(CaptureWriter *writer, const CompilerReply *reply) {
    const char *previous = "";
    for (const IncludedFile *file = reply->includes; file < reply->includes + reply->include_count; file++) {
        if (!file->exists || !strcmp(file->path, previous)) continue;
        ByteSpan content = read_included_file(file);
        if (!content.data) writer->error = ESTALE;
        write_record(writer, RECORD_FILE, NO_NUMBERS, STRINGS(text_span(file->path), content));
        deallocate((void *)content.data);
        previous = file->path;
    }
}

static void write_translation(CaptureWriter *writer, const CompilerRequest *request, StepAction action,
                              const CompilerReply *reply) {
    write_included_files(writer, reply);
    for (size_t i = 0; i < request->header_count; i++)
        write_record(writer, RECORD_HEADER, NO_NUMBERS,
                     STRINGS(text_span(request->headers[i].name), request->headers[i].text));
    for (size_t i = 0; i < request->constant_count; i++) {
        const Specialisation *constant = &request->constants[i];
        if (constant->is_set)
            write_record(writer, RECORD_CONSTANT, NUMBERS(constant->id), STRINGS({&constant->value, constant->size}));
    }
    char folder[PATH_MAX] = "";
    if (reply->include_count && !getcwd(folder, sizeof folder)) *folder = '\0';
    write_record(writer, RECORD_STEP, NUMBERS(request->form == FORM_SPIRV ? STEP_SPIRV : STEP_SOURCE, action),
                 STRINGS(request->inputs[0], text_span(request->options), text_span(folder)));
}

static void write_link_step(CaptureWriter *writer, size_t input_count, const char *options) {
    write_record(writer, RECORD_STEP, NUMBERS(STEP_LINK, STEP_ONLY_CREATE, input_count),
                 STRINGS({0}, text_span(options)));
}

static void write_steps(CaptureWriter *writer, const CompilerRequest *request, Module *const *inputs,
                        const CompilerReply *reply) {
    StepAction action = request->kind == REQUEST_COMPILE ? STEP_COMPILE : STEP_BUILD;
    if (request->kind == REQUEST_LINK) {
        for (size_t i = 0; i < request->input_count; i++) recipe_write(writer, inputs[i]);
        write_link_step(writer, request->input_count, request->options);
    } else if (!inputs[0]) {
        write_translation(writer, request, action, reply);
    } else if (request->form == FORM_SPIR || !write_cached_recipe(writer, &inputs[0]->binary)) {
        write_binary_step(writer, &inputs[0]->binary, action, request->options);
    } else if (inputs[0]->binary.type != CL_PROGRAM_BINARY_TYPE_EXECUTABLE) {
        write_link_step(writer, 1, "");
    }
}

void recipe_record(Module *module, const CompilerRequest *request, Module *const *inputs, const CompilerReply *reply) {
    CaptureWriter writer = {0};
    write_steps(&writer, request, inputs, reply);
    if (writer.error) {
        writer_close(&writer);
        return;
    }
    module->recipe = (ByteSpan){writer.bytes, writer.size};
    bool is_executable = request->kind != REQUEST_COMPILE && !reply->is_library;
    if (cache_enabled() && reply->output.size) cache_store(recipe_key(reply->output, is_executable), module->recipe);
}
