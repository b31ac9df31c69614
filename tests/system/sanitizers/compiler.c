// Sets AddressSanitizer up inside weftcl-compiler, into which a sanitized build links it. That program starts with an
// empty environment, so it cannot be given the options in the usual way.
#include <sys/resource.h>

#ifndef REPORTS
#define REPORTS "."
#endif

// It frees nothing by design, and tests crash it on purpose to see the driver's answer.
const char *__asan_default_options(void) {
    return "log_path=" REPORTS "/compiler:detect_leaks=0:handle_segv=0:allocator_may_return_null=1:"
           "malloc_context_size=0:quarantine_size_mb=8";
}

const char *__ubsan_default_options(void) { return "print_stacktrace=1"; }

// The sanitizer's shadow memory counts as terabytes of data.
int __real_setrlimit(int resource, const struct rlimit *limit);
int __wrap_setrlimit(int resource, const struct rlimit *limit) {
    return resource == RLIMIT_DATA ? 0 : __real_setrlimit(resource, limit);
}
