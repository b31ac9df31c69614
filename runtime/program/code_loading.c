// Compiles a kernel or a module's variables to a shared object, and loads that. It is loaded from memory, unless it has
// debug information and can be written to a file.
#include "runtime/program/code_loading.h"

#include "device/loader/debug_folder.h"
#include "runtime/compiler_client/compiler.h"
#include "runtime/object/error.h"
#include "support/hash.h"
#include "support/log.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

static void log_report(const char *report) {
    while (*report) {
        size_t length = strcspn(report, "\n");
        log_message(LOG_VECTORISE, "%.*s", (int)length, report);
        report += length + (report[length] == '\n');
    }
}

// Profilers and core dumps need a file that outlives the process. The file is named after the kernel, but only as far
// as is safe: a name from a binary may hold any character.
static bool load_from_debug_folder(const CompilerRequest *request, ByteSpan image, SharedObject *object) {
    if (!request->debug_folder || !*request->debug_folder) return false;
    char path[PATH_MAX], stem[64 + 1] = "kernel";
    (void)sscanf(request->kernel, "%64[A-Za-z0-9_]", stem);
    return snprintf(path, sizeof path, "%s/%s-%016" PRIx64 ".so", request->debug_folder, stem,
                    hash_of(image.data, image.size).low) < PATH_MAX &&
           debug_folder_publish(path, image.data, image.size) && !shared_object_open(object, path, WEFT_CODE_SYMBOL);
}

cl_int compile_and_load(const Module *module, CompilerRequest request, SharedObject *object, LoadFailure *failure) {
    request.inputs = &module->binary.bitcode;
    request.input_count = 1;
    CompilerReply reply = compiler_run(request);
    if (tuning_is_default(&request.code.tuning)) log_report(reply.report);
    cl_int error = compiler_error(&reply, CL_OUT_OF_RESOURCES, CL_OUT_OF_RESOURCES);
    const char *reason = reply.log;
    if (!error && !load_from_debug_folder(&request, reply.output, object)) {
        reason = shared_object_load(object, reply.output.data, reply.output.size,
                                    request.kernel ? request.kernel : "variables",
                                    request.kernel ? WEFT_CODE_SYMBOL : WEFT_VARIABLES_SYMBOL);
        if (reason) error = CL_OUT_OF_RESOURCES;
    }
    if (error) snprintf(failure->reason, sizeof failure->reason, "%s", reason);
    compiler_free_reply(&reply);
    return error;
}

cl_int report_load_failure(const Variants *kernel, cl_context context, cl_int error, const LoadFailure *failure) {
    const char *name = kernel->description->name;
    if (error != CL_OUT_OF_HOST_MEMORY) module_log_kernel_failure(kernel->module, name, failure->reason);
    return FAIL(context, error, "kernel %s cannot be made ready to run: %s", name, failure->reason);
}
