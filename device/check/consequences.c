// Fails the process's run, or stops in its debugger. Unless the user asked and a fault was found, nothing is installed.
#include "device/check/consequences.h"

#include "device/log.h"
#include "device/settings.h"

#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// A forked child inherits the handler, but not the blame.
static _Atomic pid_t faulty_process;

// In glibc, a handler that calls exit changes the status, and the remaining handlers still run.
static void fail_run(int status, void *unused) {
    (void)unused;
    if (status != EXIT_SUCCESS || faulty_process != getpid()) return;
    log_always("kernels had faults, so the exit status is %d", FAULT_EXIT_STATUS);
    exit(FAULT_EXIT_STATUS); // NOLINT(concurrency-mt-unsafe)
}

// A trap that no debugger catches would end the process.
static bool has_debugger(void) {
    static const char field[] = "TracerPid:";
    FILE *status = fopen("/proc/self/status", "re");
    if (!status) return false;
    long tracer = 0;
    for (char line[256]; fgets(line, sizeof line, status);)
        if (strncmp(line, field, strlen(field)) == 0) tracer = strtol(line + strlen(field), NULL, 10);
    (void)fclose(status);
    return tracer != 0;
}

void draw_consequences(WeftItem *culprit) {
    if (setting_has(SETTING_ON_FAULT, "fail") && !atomic_exchange(&faulty_process, getpid())) on_exit(fail_run, NULL);
    if (setting_has(SETTING_ON_FAULT, "stop")) culprit->must_stop = has_debugger();
}
