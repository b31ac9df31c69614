// Starts the compiler server without the host program noticing, and connects to it.
//
// The driver keeps one control socket to the server. For each request it makes a socket pair, and passes one end over
// the control socket together with the current folder, so any number of requests can be under way at once. The server
// exits when it has been idle for a while, and is then started again on demand.
#include "runtime/compiler_client/compiler_process.h"

#include "contracts/compiler_limits.h"
#include "contracts/compiler_protocol.h"
#include "device/machine/limits.h"
#include "support/files.h"
#include "support/fork_order.h"
#include "support/hidden_process.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <unistd.h>

static char path[PATH_MAX];

// What the server inherits from the host program. If that gives up privileges or changes a limit, it gets a new server.
typedef struct InheritedState {
    uid_t user;
    gid_t group;
    struct rlimit time, data, address_space, file_size;
} InheritedState;

// Held across fork, so that no child inherits the server's end of a socket and keeps it from closing.
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct {
    KeptFile socket;
    InheritedState inherited;
} server;

static InheritedState current_state(void) {
    InheritedState now = {.user = geteuid(), .group = getegid()};
    getrlimit(RLIMIT_CPU, &now.time);
    getrlimit(RLIMIT_DATA, &now.data);
    getrlimit(RLIMIT_AS, &now.address_space);
    getrlimit(RLIMIT_FSIZE, &now.file_size);
    return now;
}

static void before_fork(void) { pthread_mutex_lock(&lock); }
static void after_fork_in_parent(void) { pthread_mutex_unlock(&lock); }
static void after_fork_in_child(void) {
    kept_file_close(&server.socket);
    pthread_mutex_unlock(&lock);
}

// The compiler lies beside the driver. It is located at load time, because the driver's path may be relative to a
// folder that the host program later leaves.
__attribute__((constructor(FORK_LOCKS_COMPILER))) static void find_compiler(void) {
    pthread_atfork(before_fork, after_fork_in_parent, after_fork_in_child);
    Dl_info library;
    if (!dladdr(path, &library) || !realpath(library.dli_fname, path)) return;
    char *name = strrchr(path, '/') + 1;
    (void)snprintf(name, sizeof path - (size_t)(name - path), "weftcl/weftcl-compiler");
}

const char *compiler_path(void) { return path; }

static void close_keeping_errno(int descriptor) {
    int error = errno;
    if (descriptor >= 0) close(descriptor);
    errno = error;
}

static bool open_socket_pair(int type, int *ours, int *theirs) {
    int ends[2];
    if (socketpair(AF_UNIX, type | SOCK_CLOEXEC, 0, ends) != 0) return false;
    *ours = file_move_above_stdio(ends[0]);
    *theirs = file_move_above_stdio(ends[1]);
    if (*ours >= 0 && *theirs >= 0) return true;
    close_keeping_errno(*ours);
    close_keeping_errno(*theirs);
    return false;
}

typedef struct Spawn {
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    char memory_mib[16];
    int error;
} Spawn;

// The server gets the socket, and no other descriptor or signal setting of the host program's. It has its own process
// group, to be spared the terminal's signals, but stays in the session, to keep the user's scheduling priority. Its
// standard streams can be neither read nor written; they are not /dev/null, which a sandbox may lack.
static bool prepare_spawn(Spawn *spawn, int socket) {
    sigset_t none, all;
    sigemptyset(&none);
    sigfillset(&all);
    posix_spawnattr_setsigmask(&spawn->attributes, &none);
    posix_spawnattr_setsigdefault(&spawn->attributes, &all);
    posix_spawnattr_setflags(&spawn->attributes,
                             POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);
    return posix_spawn_file_actions_adddup2(&spawn->actions, socket, SERVER_DESCRIPTOR) == 0 &&
           posix_spawn_file_actions_addclosefrom_np(&spawn->actions, SERVER_DESCRIPTOR + 1) == 0 &&
           posix_spawn_file_actions_addopen(&spawn->actions, STDIN_FILENO, "/", O_PATH, 0) == 0 &&
           posix_spawn_file_actions_adddup2(&spawn->actions, STDIN_FILENO, STDOUT_FILENO) == 0 &&
           posix_spawn_file_actions_adddup2(&spawn->actions, STDIN_FILENO, STDERR_FILENO) == 0;
}

// The environment is empty, so that variables such as LD_PRELOAD do not reach the server.
static int spawn_server(void *argument) {
    Spawn *spawn = argument;
    pid_t process = 0;
    char *arguments[] = {path, "serve", spawn->memory_mib, STRINGIFY(IDLE_MILLISECONDS), NULL};
    spawn->error = posix_spawn(&process, path, &spawn->actions, &spawn->attributes, arguments, (char *[]){NULL});
    return 0;
}

// A child of the host program would raise SIGCHLD and show up in wait(). So a hidden process spawns the server and
// exits, which leaves the server an orphan. Returns an error number.
static int spawn_orphan(int socket) {
    Spawn spawn = {0};
    // In a small container, a runaway compilation must leave room for the host.
    unsigned memory_mib = MIN(device_limits()->memory_size / 2 >> 20, MEMORY_LIMIT_MIB);
    (void)snprintf(spawn.memory_mib, sizeof spawn.memory_mib, "%u", memory_mib);
    posix_spawn_file_actions_init(&spawn.actions);
    posix_spawnattr_init(&spawn.attributes);
    if (!prepare_spawn(&spawn, socket))
        spawn.error = ENOMEM;
    else if (!call_in_hidden_process(spawn_server, &spawn))
        spawn.error = errno;
    posix_spawnattr_destroy(&spawn.attributes);
    posix_spawn_file_actions_destroy(&spawn.actions);
    return spawn.error;
}

static bool start_server(void) {
    int ours = -1, theirs = -1;
    if (!open_socket_pair(SOCK_SEQPACKET, &ours, &theirs)) return false;
    int error = spawn_orphan(theirs);
    close(theirs);
    if (!error) return kept_file_take(&server.socket, ours);
    close(ours);
    errno = error;
    return false;
}

// Passes the connection and the current folder to the server. If the folder cannot be opened it is left out, and the
// compiler then finds no header by a relative path.
static bool send_connection(int connection) {
    int descriptors[] = {connection, open(".", O_PATH | O_DIRECTORY | O_CLOEXEC)};
    size_t size = descriptors[1] >= 0 ? sizeof descriptors : sizeof connection;
    _Alignas(struct cmsghdr) char control[CMSG_SPACE(sizeof descriptors)] = {0};
    char byte = 0;
    struct msghdr packet = {.msg_iov = &(struct iovec){&byte, 1},
                            .msg_iovlen = 1,
                            .msg_control = control,
                            .msg_controllen = CMSG_SPACE(size)};
    struct cmsghdr *header = CMSG_FIRSTHDR(&packet);
    *header = (struct cmsghdr){.cmsg_len = CMSG_LEN(size), .cmsg_level = SOL_SOCKET, .cmsg_type = SCM_RIGHTS};
    memcpy(CMSG_DATA(header), descriptors, size);
    bool sent = TEMP_FAILURE_RETRY(sendmsg(server.socket.descriptor, &packet, MSG_NOSIGNAL)) == 1;
    close_keeping_errno(descriptors[1]);
    return sent;
}

static int connect_locked(void) {
    InheritedState now = current_state();
    if (memcmp(&now, &server.inherited, sizeof now)) kept_file_close(&server.socket);
    server.inherited = now;
    int ours = -1, theirs = -1;
    if (!open_socket_pair(SOCK_STREAM, &ours, &theirs)) return -1;
    bool sent = kept_file_is_open(&server.socket) && send_connection(theirs);
    if (!sent) {
        kept_file_close(&server.socket);
        sent = start_server() && send_connection(theirs);
    }
    close_keeping_errno(theirs);
    if (!sent) close_keeping_errno(ours);
    return sent ? ours : -1;
}

int compiler_connect(void) {
    pthread_mutex_lock(&lock);
    int connection = connect_locked();
    pthread_mutex_unlock(&lock);
    return connection;
}
