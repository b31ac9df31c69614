// The server's loop. For each request the driver sends a socket, and the server forks a worker process to answer on it.
// The server compiles nothing itself, so each compilation starts from a clean state. If a worker crashes, fails an
// assertion or passes a limit, the server sends the reply instead, with the reason as its build log.
#include "compiler/main/server.h"

#include "compiler/base/heap.h"
#include "compiler/library/library.h"
#include "compiler/main/resource_limits.h"
#include "compiler/main/worker.h"
#include "contracts/compiler_protocol.h"
#include "support/allocate.h"
#include "support/memory_file.h"
#include "support/text.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum { WORKER_LIMIT = 64, ERROR_OUTPUT_LIMIT = 4096 };

typedef struct Worker {
    pid_t process;
    int connection;
    int error_output; // an in-memory file that is its standard error
    ResourceLimits limits;
} Worker;

typedef struct Server {
    Worker workers[WORKER_LIMIT];
    size_t worker_count;
    int library_error; // the errno from opening the built-in library, or 0
    rlim_t memory;     // for each worker
} Server;

static void send_failure(int connection, CompilerStatus status, char *log) {
    ByteSpan message = reply_encode(&(CompilerReply){.status = status, .log = log});
    if (message.data) message_send(connection, message);
    deallocate((void *)message.data);
    free(log);
}

// The advice comes before the worker's own output, because a message to the context's callback may be cut short.
static void report_crash(const Worker *worker, int status) {
    char error_output[ERROR_OUTPUT_LIMIT] = "";
    if (pread(worker->error_output, error_output, sizeof error_output - 1, 0) < 0) error_output[0] = 0;
    text_make_printable(error_output);
    send_failure(
        worker->connection, COMPILER_CRASHED,
        heap_format("error: the compiler crashed (%s). Unless the source nests deeply enough to fill %lu MiB of "
                    "stack, this is a fault in WeftCL " WEFTCL_VERSION " (build %s). "
                    "Please report it with this log, the source and the build options.\n%s",
                    WIFSIGNALED(status) ? strsignal(WTERMSIG(status)) : "fatal error", worker->limits.stack >> 20,
                    weftcl_build_id, error_output));
}

// Replies on behalf of a worker that ended abnormally. If it was killed from outside, nothing is sent, and the driver
// tries again.
static void report_exit(const Worker *worker, int status) {
    int signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    if (status == 0 || signal == SIGKILL || signal == SIGTERM || signal == SIGINT || signal == SIGHUP) return;
    if (signal == SIGXCPU)
        send_failure(
            worker->connection, COMPILER_OUT_OF_TIME,
            heap_format("error: compiling passed the limit of %lu s of processor time\n", worker->limits.seconds));
    else if (signal == SIGXFSZ)
        send_failure(worker->connection, COMPILER_FAILED,
                     heap_format("error: compiling passed the host's limit on file sizes (ulimit -f)\n"));
    else if (!signal && WEXITSTATUS(status) == EXIT_OUT_OF_MEMORY)
        send_failure(
            worker->connection, COMPILER_OUT_OF_MEMORY,
            heap_format("error: compiling ran out of memory; the limit is %lu MiB\n", worker->limits.memory >> 20));
    else
        report_crash(worker, status);
}

static void reap_workers(Server *server) {
    int status = 0;
    for (pid_t process; (process = waitpid(-1, &status, WNOHANG)) > 0;) {
        for (Worker *worker = server->workers; worker < server->workers + server->worker_count; worker++) {
            if (worker->process != process) continue;
            report_exit(worker, status);
            close(worker->connection);
            close(worker->error_output);
            *worker = server->workers[--server->worker_count];
            break;
        }
    }
}

// Changes to the host program's current folder. If that has been deleted it has no path, which Clang needs, so the root
// is used instead.
static void enter_folder(int folder) {
    if (folder < 0 || fchdir(folder) != 0) return;
    if (!getcwd(NULL, 0) && chdir("/") != 0) _Exit(EXIT_FAILURE);
}

static _Noreturn void become_worker(const Worker *worker, int folder, pid_t server) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != server) _Exit(EXIT_SUCCESS);
    enter_folder(folder);
    dup2(worker->error_output, STDERR_FILENO);
    dup2(worker->connection, SERVER_DESCRIPTOR);
    closefrom(SERVER_DESCRIPTOR + 1);
    resource_limits_apply(&worker->limits);
    run_worker(SERVER_DESCRIPTOR);
}

static void start_worker(Server *server, int connection, int folder) {
    if (server->library_error) {
        send_failure(connection, COMPILER_UNAVAILABLE,
                     heap_format("error: weftcl-compiler cannot open its built-in library: %s\n",
                                 strerror(server->library_error)));
        close(connection);
        return;
    }
    Worker worker = {.connection = connection,
                     .error_output = memory_file_create("weftcl-errors"),
                     .limits = resource_limits_choose(server->memory)};
    pid_t self = getpid();
    worker.process = worker.error_output >= 0 ? fork() : -1;
    if (worker.process == 0) become_worker(&worker, folder, self);
    if (worker.process > 0) {
        server->workers[server->worker_count++] = worker;
        return;
    }
    send_failure(connection, COMPILER_UNAVAILABLE,
                 heap_format("error: weftcl-compiler cannot start a process: %s\n", strerror(errno)));
    close(connection);
    if (worker.error_output >= 0) close(worker.error_output);
}

// Receives a request's socket and the host program's current folder, and starts a worker. False once the host has gone.
static bool accept_connection(Server *server) {
    int descriptors[] = {-1, -1};
    _Alignas(struct cmsghdr) char control[CMSG_SPACE(sizeof descriptors)];
    struct msghdr packet = {.msg_iov = &(struct iovec){&(char){0}, 1},
                            .msg_iovlen = 1,
                            .msg_control = control,
                            .msg_controllen = sizeof control};
    if (recvmsg(SERVER_DESCRIPTOR, &packet, 0) <= 0) return false;
    const struct cmsghdr *header = CMSG_FIRSTHDR(&packet);
    if (!header || header->cmsg_type != SCM_RIGHTS) return true;
    memcpy(descriptors, CMSG_DATA(header), header->cmsg_len - CMSG_LEN(0));
    start_worker(server, descriptors[0], descriptors[1]);
    if (descriptors[1] >= 0) close(descriptors[1]);
    return true;
}

static int watch_children(void) {
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGCHLD);
    sigprocmask(SIG_BLOCK, &signals, NULL);
    return signalfd(-1, &signals, 0);
}

int run_server(unsigned long memory_mib, int idle_milliseconds) {
    Server server = {.library_error = library_open() ? 0 : errno, .memory = memory_mib << 20};
    int children = watch_children();
    // Leave the host program's folder, so that the server does not keep it in use.
    if (children < 0 || chdir("/") != 0) return EXIT_FAILURE;

    for (;;) {
        struct pollfd events[] = {{.fd = SERVER_DESCRIPTOR, .events = server.worker_count < WORKER_LIMIT ? POLLIN : 0},
                                  {.fd = children, .events = POLLIN}};
        int ready = poll(events, 2, server.worker_count ? -1 : idle_milliseconds);
        if (ready == 0 || (events[0].revents & (POLLHUP | POLLERR | POLLNVAL))) return EXIT_SUCCESS;
        if (events[0].revents && !accept_connection(&server)) return EXIT_SUCCESS;
        struct signalfd_siginfo signal;
        if (events[1].revents && read(children, &signal, sizeof signal) > 0) reap_workers(&server);
    }
}
