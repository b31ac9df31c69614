// The process that the server forks for one request. It frees nothing, and any disaster simply ends it.
#include "compiler/server/worker.h"

#include "compiler/bridge/modules.h"
#include "compiler/heap.h"
#include "compiler/import/import.h"
#include "compiler/limits.h"
#include "compiler/native/kernel.h"
#include "compiler/native/variables.h"
#include "compiler/program/build.h"

#include <stdlib.h>
#include <sys/resource.h>

// Never raises the limit that the host lives under.
static void lower_limit(int resource, rlim_t value) {
    struct rlimit limit;
    if (getrlimit(resource, &limit) != 0 || limit.rlim_cur <= value) return;
    limit.rlim_cur = value;
    setrlimit(resource, &limit);
}

static void give_up_for_memory(void *unused, const char *reason, bool wants_report) {
    (void)unused, (void)reason, (void)wants_report;
    exit_out_of_memory();
}

static void set_limits(void) {
    lower_limit(RLIMIT_CPU, TIME_LIMIT_SECONDS);
    lower_limit(RLIMIT_DATA, (rlim_t)MEMORY_LIMIT_MIB << 20);
    lower_limit(RLIMIT_CORE, 0);
    on_llvm_out_of_memory(give_up_for_memory);

    struct rlimit stack;
    if (getrlimit(RLIMIT_STACK, &stack) != 0) return;
    stack.rlim_cur = (rlim_t)STACK_LIMIT_MIB << 20;
    if (stack.rlim_cur > stack.rlim_max) stack.rlim_cur = stack.rlim_max;
    setrlimit(RLIMIT_STACK, &stack);
}

static HelperStatus perform(const HelperRequest *request, HelperReply *reply, FILE *log, FILE *report) {
    switch (request->kind) {
    case REQUEST_INSPECT: return inspect_spirv(request, reply, log);
    case REQUEST_COMPILE:
    case REQUEST_BUILD:
        return request->form == FORM_SOURCE ? build_source(request, false, reply, log)
                                            : build_import(request, reply, log);
    case REQUEST_LINK:
    case REQUEST_DESCRIBE: return link_bitcode(request, reply, log);
    case REQUEST_KERNEL: return make_kernel(request, reply, log, report);
    default: return make_variables(request, reply, log);
    }
}

static HelperReply answer(ByteSpan message) {
    HelperRequest request;
    struct Allocation *allocations = NULL;
    DecodeResult decoded = request_decode(message, &request, &allocations);
    if (decoded == DECODE_OUT_OF_MEMORY) exit_out_of_memory();
    // A driver of another build learns so from the reply's build id.
    if (decoded != DECODE_OK) return (HelperReply){.status = HELPER_UNAVAILABLE, .log = "error: damaged request\n"};

    char *log_text = NULL, *report_text = NULL;
    size_t log_size = 0, report_size = 0;
    FILE *log = open_memstream(&log_text, &log_size), *report = open_memstream(&report_text, &report_size);
    if (!log || !report) exit_out_of_memory();
    HelperReply reply = {.is_repeatable = true};
    reply.status = perform(&request, &reply, log, report);
    if (fclose(log) != 0 || fclose(report) != 0) exit_out_of_memory();
    reply.log = log_text;
    reply.report = report_text;
    return reply;
}

void run_worker(int connection) {
    set_limits();
    ByteSpan message = {0};
    ReceiveResult received = message_receive(connection, &message);
    if (received == RECEIVE_OUT_OF_MEMORY) exit_out_of_memory();
    if (received == RECEIVE_CLOSED) _Exit(EXIT_SUCCESS);

    HelperReply reply = answer(message);
    message = reply_encode(&reply);
    if (!message.data) exit_out_of_memory();
    message_send(connection, message);
    _Exit(EXIT_SUCCESS);
}
