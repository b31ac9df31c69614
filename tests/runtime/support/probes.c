// Commands that need no compiler, and measurements of this process.
#include "tests/runtime/support/probes.h"

#include <dirent.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

enum { PATIENCE_SECONDS = 60 };

cl_command_queue make_queue(cl_command_queue_properties properties) {
    return NEW(clCreateCommandQueue, context, device, properties);
}

typedef struct {
    void (*function)(void *);
    void *data;
} Call;

static void make_call(void *arguments) {
    const Call *call = arguments;
    call->function(call->data);
}

cl_event enqueue_call(cl_command_queue on, void (*function)(void *), void *data, cl_event after) {
    Call call = {function, data};
    cl_event event;
    OK(clEnqueueNativeKernel(on, make_call, &call, sizeof call, 0, NULL, NULL, after != NULL, after ? &after : NULL,
                             &event));
    return event;
}

static void add_one(void *counter) { atomic_fetch_add((atomic_int *)counter, 1); }

cl_event enqueue_count(cl_command_queue on, atomic_int *counter, cl_event after) {
    return enqueue_call(on, add_one, counter, after);
}

cl_int try_fill(cl_command_queue on, cl_mem buffer, cl_uint value, cl_event after) {
    return clEnqueueFillBuffer(on, buffer, &value, sizeof value, 0, sizeof value, after != NULL, after ? &after : NULL,
                               NULL);
}

cl_uint first_word(cl_mem buffer) {
    cl_uint word;
    read_buffer(buffer, &word, sizeof word);
    return word;
}

void await_count(atomic_int *counter, int count) {
    for (int waited = 0; *counter < count && waited < PATIENCE_SECONDS * 1000; waited++) usleep(1000);
    assert_int_equal(*counter, count);
}

void pause_briefly(void) { usleep(20000); }

static char *read_thread_status(int id, char *text, size_t size) {
    (void)snprintf(text, size, "/proc/self/task/%d/status", id);
    FILE *file = fopen(text, "r");
    text[file ? fread(text, 1, size - 1, file) : 0] = '\0';
    if (file) (void)fclose(file);
    return text;
}

int each_worker(void (*visit)(int id)) {
    DIR *threads = opendir("/proc/self/task");
    CHECK(threads, "cannot list the threads");
    int count = 0;
    char text[8192];
    for (struct dirent *entry; (entry = readdir(threads));) {
        int id = (int)strtol(entry->d_name, NULL, 10);
        if (!strstr(read_thread_status(id, text, sizeof text), "weftcl-worker")) continue;
        if (visit) visit(id);
        count++;
    }
    closedir(threads);
    return count;
}

unsigned long long thread_status(int id, const char *field, int base) {
    char text[8192];
    const char *found = strstr(read_thread_status(id, text, sizeof text), field);
    CHECK(found, "thread %d has no %s", id, field);
    return strtoull(found + strlen(field), NULL, base);
}

void expect_in_child(bool (*body)(void)) {
    pid_t child = fork();
    if (!child) {
        alarm(PATIENCE_SECONDS);
        _exit(!body());
    }
    int status = -1;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_int_equal(status, 0);
}
