// Repeats the calls that made a capture's program. Each step puts one program on a stack, and a link first takes its
// inputs off that stack.
#include "tools/weftcl/replay_program.h"

#include "tools/weftcl/included_files.h"

#include <string.h>

static cl_program program_of_text(Session *session, const Step *step, ByteSpan original, cl_int *status) {
    ByteSpan source = relocated_text(step, original);
    return cl.CreateProgramWithSource(session->context, 1, (const char *[]){source.data}, &source.size, status);
}

static const char *create_from_spirv(Session *session, const Step *step, cl_program *program) {
    if (!*QUERY_TEXT(cl.GetDeviceInfo, session->device, CL_DEVICE_IL_VERSION))
        return "the program is SPIR-V, which this device does not take";
    cl_int status;
    *program = cl.CreateProgramWithIL(session->context, step->content.data, step->content.size, &status);
    for (const Attachment *item = step->attachments; item < step->attachments + step->attachment_count; item++)
        if (!status && item->tag == RECORD_CONSTANT)
            status = cl.SetProgramSpecializationConstant(*program, item->id, item->content.size, item->content.data);
    return call_failure(session, status, "load the SPIR-V");
}

static const char *create_from_binary(Session *session, const Step *step, cl_program *program) {
    // Another driver gets only SPIR, since some crash on a binary that is not theirs.
    bool is_ours = !strncmp(step->content.data, "WeftCL", strlen("WeftCL"));
    if (is_ours && !session_is_weftcl(session))
        return "the host program loaded a binary whose source is unknown, so only WeftCL can replay it. "
               "Clear that program's own cache of binaries, and capture it again";
    cl_int status;
    *program = cl.CreateProgramWithBinary(session->context, 1, &session->device, &step->content.size,
                                          (const unsigned char *[]){step->content.data}, NULL, &status);
    return call_failure(session, status, "load the binary");
}

static cl_int compile(Session *session, const Step *step, cl_program program) {
    cl_program *headers = (cl_program *)zeroed((step->attachment_count + 1) * sizeof(cl_program));
    const char **names = (const char **)zeroed((step->attachment_count + 1) * sizeof *names);
    cl_uint count = 0;
    for (const Attachment *item = step->attachments; item < step->attachments + step->attachment_count; item++) {
        if (item->tag != RECORD_HEADER) continue;
        headers[count] = program_of_text(session, step, item->content, NULL);
        names[count++] = item->name;
    }
    return cl.CompileProgram(program, 0, NULL, relocated_options(step), count, count ? headers : NULL,
                             count ? names : NULL, NULL, NULL);
}

static const char *build_failure(Session *session, cl_int status, cl_program program) {
    if (!status) return NULL;
    const char *log = program ? QUERY_TEXT(cl.GetProgramBuildInfo, program, session->device, CL_PROGRAM_BUILD_LOG) : "";
    return *log ? text("cannot build the program:\n%s", log) : call_failure(session, status, "build the program");
}

static const char *translate(Session *session, const Step *step, cl_program *program) {
    cl_int status = CL_SUCCESS;
    const char *failure = NULL;
    if (step->input == STEP_SPIRV) failure = create_from_spirv(session, step, program);
    if (step->input == STEP_BINARY) failure = create_from_binary(session, step, program);
    if (step->input == STEP_SOURCE) *program = program_of_text(session, step, step->content, &status);
    if (failure) return failure;
    if (!status && step->action == STEP_COMPILE) status = compile(session, step, *program);
    if (!status && step->action == STEP_BUILD)
        status = cl.BuildProgram(*program, 0, NULL, relocated_options(step), NULL, NULL);
    return build_failure(session, status, *program);
}

// The result replaces the first of the inputs.
static const char *run_step(Session *session, const Step *step, cl_program *inputs) {
    if (step->input == STEP_LINK) {
        cl_int status;
        *inputs =
            cl.LinkProgram(session->context, 0, NULL, step->options, step->linked_count, inputs, NULL, NULL, &status);
        return build_failure(session, status, *inputs);
    }
    IncludeTree tree;
    const char *failure = enter_include_tree(&tree, step);
    if (!failure) failure = translate(session, step, inputs);
    leave_include_tree(&tree);
    return failure;
}

const char *build_captured_program(Session *session, const Capture *capture, cl_program *program) {
    cl_program *stack = (cl_program *)zeroed(capture->step_count * sizeof(cl_program)), *top = stack;
    for (const Step *step = capture->steps; step < capture->steps + capture->step_count; step++) {
        top -= step->linked_count;
        const char *failure = run_step(session, step, top++);
        if (failure) return failure;
    }
    *program = *stack;
    return NULL;
}
