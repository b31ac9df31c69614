// Runs llvm-spirv in a child process, with in-memory files and a limit on its time. The translator trusts its input,
// and may abort, crash or loop on a bad module. Each of those becomes an error message here.
#include "compiler/front/spirv/translator.h"

#include "compiler/base/heap.h"
#include "support/memory_file.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

// Of processor time. A valid module takes about a fifth of a second for each MiB.
enum { BASE_SECONDS = 5, SECONDS_PER_MIB = 10 };

static rlim_t time_allowed(ByteSpan spirv) { return BASE_SECONDS + (SECONDS_PER_MIB * spirv.size >> 20); }

// Its standard input, output and error are files in memory. The worker's limit on memory holds for it too.
static _Noreturn void become_translator(const char *path, const int files[3], rlim_t seconds) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    struct rlimit limit;
    if (getrlimit(RLIMIT_CPU, &limit) == 0 && limit.rlim_max > seconds)
        setrlimit(RLIMIT_CPU, &(struct rlimit){seconds, seconds});
    for (int i = 0; i < 3; i++) dup2(files[i], i);
    closefrom(STDERR_FILENO + 1);
    const char *arguments[] = {path, "-r", "--spirv-target-env=CL2.0", "--spirv-gen-kernel-arg-name-md",
                               "-o", "-",  "/proc/self/fd/0",          NULL};
    execve(path, (char **)arguments, (char *[]){"LLVM_DISABLE_SYMBOLIZATION=1", NULL});
    perror("it cannot be started");
    _Exit(EXIT_FAILURE);
}

// With a zero after it.
static ByteSpan content_of(int file) {
    size_t size = (size_t)lseek(file, 0, SEEK_END);
    char *bytes = heap_array(size + 1, 1);
    return (ByteSpan){bytes, pread(file, bytes, size, 0) == (ssize_t)size ? size : 0};
}

// Only the first line of the translator's output is of use, since a stack dump follows.
static const char *describe_failure(int status, const char *error_output, rlim_t seconds) {
    if (WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL)
        return heap_format("it was stopped; its limit is %u seconds of processor time", (unsigned)seconds);
    const char *line = heap_text(error_output, strcspn(error_output, "\n"));
    bool is_silent = !*line || strstr(line, "PLEASE submit");
    return !is_silent ? line : WIFSIGNALED(status) ? strsignal(WTERMSIG(status)) : "it gave no result";
}

ByteSpan run_translator(const char *path, ByteSpan spirv, const char **error) {
    int files[] = {memory_file_create("spirv"), memory_file_create("bitcode"), memory_file_create("errors")};
    bool is_ready = files[0] >= 0 && files[1] >= 0 && files[2] >= 0 &&
                    write(files[0], spirv.data, spirv.size) == (ssize_t)spirv.size;
    pid_t translator = is_ready ? fork() : -1;
    if (translator == 0) become_translator(path, files, time_allowed(spirv));
    int status = 0;
    if (translator < 0 || TEMP_FAILURE_RETRY(waitpid(translator, &status, 0)) < 0) {
        *error = heap_format("it cannot be started: %s", strerror(errno));
        return (ByteSpan){0};
    }
    ByteSpan bitcode = content_of(files[1]);
    if (status == 0 && bitcode.size) return bitcode;
    *error = describe_failure(status, content_of(files[2]).data, time_allowed(spirv));
    return (ByteSpan){0};
}
