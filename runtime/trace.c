// Each span overwrites the closing bracket of the file's array and writes it anew, so the trace is whole JSON at
// every moment and nothing is left to do at exit. Processes that run at the same time share one trace.
#include "runtime/trace.h"

#include "device/files.h"
#include "device/log.h"
#include "device/settings.h"
#include "device/thread.h"
#include "runtime/turn.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { NAME_LIMIT = 256, ESCAPE_SIZE = 6, EVENT_SIZE = 256 + ESCAPE_SIZE * NAME_LIMIT };

// The bytes of the file that serve as locks between processes.
enum { LOCK_IN_USE, LOCK_WRITING };

static const char opening[] = "[\n{\"ph\":\"M\",\"name\":\"process_labels\",\"args\":{\"labels\":\"WeftCL\"}}";
static const char closing[] = "\n]\n";

static int trace_file = -1;
static Turn writing;

static bool set_lock(int command, short type, off_t byte) {
    struct flock lock = {.l_type = type, .l_whence = SEEK_SET, .l_start = byte, .l_len = 1};
    return fcntl(trace_file, command, &lock) == 0 || errno == ENOLCK;
}

static bool start_afresh(void) {
    return ftruncate(trace_file, 0) == 0 && file_write(trace_file, 0, opening, strlen(opening)) &&
           file_write(trace_file, (off_t)strlen(opening), closing, strlen(closing));
}

static void open_trace(void) {
    const char *path = setting_text(SETTING_TRACE);
    if (!path) return;
    trace_file = file_keep(open(path, O_RDWR | O_CREAT | O_CLOEXEC | O_NONBLOCK, 0666));
    if (trace_file >= 0 && (!set_lock(F_SETLK, F_WRLCK, LOCK_IN_USE) || start_afresh())) {
        set_lock(F_SETLKW, F_RDLCK, LOCK_IN_USE);
        return;
    }
    log_always("WEFTCL_TRACE: cannot write %s: %s", path, strerrordesc_np(errno));
    if (trace_file >= 0) close(trace_file);
    trace_file = -1;
}

uint64_t trace_begin(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, open_trace);
    return trace_file < 0 ? 0 : clock_now();
}

// Names come from Clang, so they are UTF-8. A long one is cut between characters.
static void escape(const char *text, char *escaped) {
    size_t length = strnlen(text, NAME_LIMIT);
    while (length && (text[length] & 0xc0) == 0x80) length--;
    for (size_t i = 0; i < length; i++) {
        unsigned char byte = (unsigned char)text[i];
        if (byte < ' ' || byte == '"' || byte == '\\')
            escaped += sprintf(escaped, "\\u%04x", byte);
        else
            *escaped++ = (char)byte;
    }
    *escaped = '\0';
}

static void append(const char *event, size_t size) {
    turn_take(&writing);
    set_lock(F_SETLKW, F_WRLCK, LOCK_WRITING);
    off_t end = lseek(trace_file, 0, SEEK_END), place = end - (off_t)strlen(closing);
    // A full disk costs this span, not the trace.
    if (place > 0 && !file_write(trace_file, place, event, size) && ftruncate(trace_file, end) == 0)
        file_write(trace_file, place, closing, strlen(closing));
    set_lock(F_SETLK, F_UNLCK, LOCK_WRITING);
    turn_end(&writing);
}

void trace_end(uint64_t start, const char *category, const char *name) {
    if (!start) return;
    uint64_t duration = clock_now() - start;
    char escaped[ESCAPE_SIZE * NAME_LIMIT + 1], event[EVENT_SIZE];
    escape(name, escaped);
    // Microseconds, printed as integers because the host's locale may have a decimal comma.
    int size = snprintf(event, sizeof event,
                        ",\n{\"ph\":\"X\",\"cat\":\"%s\",\"name\":\"%s\",\"pid\":%d,\"tid\":%d,"
                        "\"ts\":%" PRIu64 ".%03" PRIu64 ",\"dur\":%" PRIu64 ".%03" PRIu64 "}%s",
                        category, escaped, getpid(), gettid(), start / 1000, start % 1000, duration / 1000,
                        duration % 1000, closing);
    append(event, (size_t)size);
}
