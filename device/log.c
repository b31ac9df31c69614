// Messages on standard error, a whole line at a time.
#include "device/log.h"

#include "device/settings.h"

#include <stdarg.h>
#include <stdio.h>

__attribute__((format(printf, 1, 0))) static void write_line(const char *format, va_list values) {
    flockfile(stderr);
    (void)fputs("weftcl: ", stderr);
    (void)vfprintf(stderr, format, values);
    (void)fputc('\n', stderr);
    funlockfile(stderr);
}

bool log_enabled(const char *topic) { return setting_has(SETTING_LOG, topic); }

void log_message(const char *topic, const char *format, ...) {
    if (!log_enabled(topic)) return;
    va_list values;
    va_start(values, format);
    write_line(format, values);
    va_end(values);
}

void log_always(const char *format, ...) {
    va_list values;
    va_start(values, format);
    write_line(format, values);
    va_end(values);
}
