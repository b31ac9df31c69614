// Compiles and loads kernels on first use. Threads that want the same kernel wait for the one that compiles it.
#include "runtime/variants.h"

#include "device/allocate.h"
#include "device/debug_folder.h"
#include "device/log.h"
#include "device/thread.h"
#include "runtime/compiler.h"
#include "runtime/context.h"
#include "runtime/error.h"
#include "runtime/hash.h"
#include "runtime/module.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

// Kept until the turn has ended, since a report calls the application.
typedef struct Failure {
    char reason[1024];
} Failure;

static void log_report(const char *report) {
    while (*report) {
        size_t length = strcspn(report, "\n");
        log_message(LOG_VECTORISE, "%.*s", (int)length, report);
        report += length + (report[length] == '\n');
    }
}

// Profilers and core dumps need a file that outlives the process. A name from a binary may hold any character.
static bool load_from_debug_folder(const HelperRequest *request, ByteSpan image, SharedObject *object) {
    if (!request->debug_folder || !*request->debug_folder) return false;
    char path[PATH_MAX], stem[64 + 1] = "kernel";
    (void)sscanf(request->kernel, "%64[A-Za-z0-9_]", stem);
    return snprintf(path, sizeof path, "%s/%s-%016" PRIx64 ".so", request->debug_folder, stem,
                    hash_of(image.data, image.size).low) < PATH_MAX &&
           debug_folder_publish(path, image.data, image.size) && !shared_object_open(object, path, WEFT_CODE_SYMBOL);
}

static cl_int compile_and_load(const Module *module, HelperRequest request, SharedObject *object, Failure *failure) {
    request.inputs = &module->binary.bitcode;
    request.input_count = 1;
    HelperReply reply = compiler_answer(request);
    log_report(reply.report);
    cl_int error = compiler_error(&reply, CL_OUT_OF_RESOURCES, CL_OUT_OF_RESOURCES);
    const char *reason = reply.log;
    if (!error && !load_from_debug_folder(&request, reply.output, object)) {
        reason = shared_object_load(object, reply.output.data, reply.output.size,
                                    request.kernel ? request.kernel : "variables",
                                    request.kernel ? WEFT_CODE_SYMBOL : WEFT_VARIABLES_SYMBOL);
        if (reason) error = CL_OUT_OF_RESOURCES;
    }
    if (error) snprintf(failure->reason, sizeof failure->reason, "%s", reason);
    helper_free_reply(&reply);
    return error;
}

static cl_int load_variables(Module *module, Failure *failure) {
    if (!module->reply.variables_size) return CL_SUCCESS;
    cl_int error = CL_SUCCESS;
    turn_take(&module->loading_variables);
    if (!module->variables.symbol)
        error = compile_and_load(module, (HelperRequest){.kind = REQUEST_VARIABLES}, &module->variables, failure);
    turn_end(&module->loading_variables);
    return error;
}

// The slot that holds the variant, or else the one that it would take.
static size_t find_slot(const Variants *variants, const WeftVariant *variant, CompiledVariant **compiled) {
    size_t slot = 0;
    while ((*compiled = variants->compiled[slot]) && slot < VARIANT_LIMIT &&
           memcmp(&(*compiled)->variant, variant, sizeof *variant))
        slot++;
    return slot;
}

static cl_int fill_slot(Variants *variants, size_t slot, const WeftVariant *variant, cl_context context,
                        Failure *failure) {
    TRY(load_variables(variants->module, failure));
    CompiledVariant *compiled = allocate(sizeof *compiled);
    if (!compiled) return CL_OUT_OF_HOST_MEMORY;
    if (slot < VARIANT_LIMIT) compiled->variant = *variant;
    HelperRequest request = {
        .kind = REQUEST_KERNEL,
        .kernel = variants->description->name,
        .code = {.variant = compiled->variant, .safeguards = context->safeguards, .is_plain = variants->is_plain}};
    char debug_folder[PATH_MAX];
    if (variants->is_debugged || (variants->description->has_debug_information && !variants->is_checked)) {
        debug_folder_find(debug_folder);
        request.debug_folder = debug_folder;
    }
    cl_int error = compile_and_load(variants->module, request, &compiled->object, failure);
    if (error) {
        deallocate(compiled);
        return error;
    }
    compiled->native.code = compiled->object.symbol;
    compiled->native.is_debugged = variants->is_debugged;
    compiled->native.safeguards = context->safeguards;
    compiled->native.must_stop = &context->termination.phase;
    variants->compiled[slot] = compiled;
    return CL_SUCCESS;
}

__attribute__((cold)) static cl_int add_variant(Variants *variants, const WeftVariant *variant, cl_context context,
                                                CompiledVariant **compiled) {
    Failure failure = {"the host is out of memory"};
    int cancellation = thread_defer_cancellation();
    turn_take(&variants->compiling);
    size_t slot = find_slot(variants, variant, compiled);
    cl_int error = *compiled ? CL_SUCCESS : fill_slot(variants, slot, variant, context, &failure);
    turn_end(&variants->compiling);
    thread_restore_cancellation(cancellation);
    if (error && error != CL_OUT_OF_HOST_MEMORY)
        module_add_late_failure(variants->module, variants->description->name, failure.reason);
    REQUIRE(!error, context, error, "kernel %s cannot be made ready to run: %s", variants->description->name,
            failure.reason);
    *compiled = variants->compiled[slot];
    return CL_SUCCESS;
}

cl_int variants_find(Variants *variants, const WeftVariant *variant, cl_context context, NativeCode **native) {
    CompiledVariant *compiled;
    find_slot(variants, variant, &compiled);
    if (!compiled) TRY(add_variant(variants, variant, context, &compiled));
    *native = &compiled->native;
    return CL_SUCCESS;
}

void variants_unload(Variants *variants) {
    for (size_t slot = 0; slot <= VARIANT_LIMIT && variants->compiled[slot]; slot++) {
        shared_object_unload(&variants->compiled[slot]->object);
        deallocate(variants->compiled[slot]);
    }
}
