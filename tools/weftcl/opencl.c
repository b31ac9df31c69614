// Opens the ICD loader with dlopen, creates a context and builds programs, for the sub-commands that call OpenCL.
#include "tools/weftcl/opencl.h"

#include "runtime/object/error.h"
#include "tools/weftcl/installation.h"

#include <dlfcn.h>
#include <string.h>

struct Loader cl;

const char *open_loader(bool may_use_spare) {
    const char *spare = may_use_spare ? spare_loader() : NULL;
    void *library = dlopen(LOADER_NAME, RTLD_NOW);
    if (!library && spare) library = dlopen(spare, RTLD_NOW);
    bool is_whole = library;
#define FIND(name) is_whole = is_whole && (cl.name = (__typeof__(cl.name))dlsym(library, "cl" #name));
    LOADER_FUNCTIONS(FIND)
#undef FIND
    return is_whole ? NULL : text("%s", dlerror());
}

static void CL_CALLBACK keep_reason(const char *reason, const void *details, size_t size, void *session) {
    (void)details, (void)size;
    ((Session *)session)->reason = text("%s", reason);
}

bool open_session(Session *session, cl_platform_id platform) {
    *session = (Session){.platform = platform, .reason = "the driver gives no device or no context"};
    if (cl.GetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &session->device, NULL)) return false;
    session->context = cl.CreateContext(NULL, 1, &session->device, keep_reason, session, NULL);
    return session->context;
}

bool session_is_weftcl(const Session *session) {
    return !strcmp(QUERY_TEXT(cl.GetPlatformInfo, session->platform, CL_PLATFORM_NAME), "WeftCL");
}

const char *call_failure(const Session *session, cl_int status, const char *action) {
    if (!status) return NULL;
    // Only WeftCL gives a reason for every error.
    if (session_is_weftcl(session)) return text("cannot %s: %s", action, session->reason);
    return text("cannot %s: %s (%d)", action, error_code_name(status), status);
}

const char *build_source(Session *session, const char *source, size_t size, const char *options, cl_program *program) {
    // A length of zero means that a NUL ends the text.
    *program = cl.CreateProgramWithSource(session->context, 1, (const char *[]){size ? source : ""}, &size, NULL);
    if (!*program) return text("%s\n", session->reason);
    cl_int status = cl.BuildProgram(*program, 0, NULL, options, NULL, NULL);
    const char *log = QUERY_TEXT(cl.GetProgramBuildInfo, *program, session->device, CL_PROGRAM_BUILD_LOG);
    if (status) *program = NULL;
    return status && !*log ? text("%s\n", session->reason) : log;
}
