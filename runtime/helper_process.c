// The weftcl-compiler process: starting it unseen by the host, and opening connections to it.
#include "runtime/helper_process.h"

#include "compiler/protocol.h"
#include "device/files.h"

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
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

// glibc's other name for clone(). Sanitisers replace the usual one and take every call for a fork.
extern int clone_unobserved(int (*run)(void *), void *stack, int flags, void *argument, ...) __asm__("__clone");

enum { STARTER_STACK_SIZE = 256 << 10 };

static char path[PATH_MAX];

// Held across fork, so that no child inherits the helper's end of a socket and keeps it from closing.
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct {
    int socket;
    ino_t inode; // tells whether the host has closed the descriptor and reused its number
    uid_t user;
} server = {.socket = -1};

static bool owns_socket(void) {
    struct stat facts;
    return server.socket >= 0 && fstat(server.socket, &facts) == 0 && S_ISSOCK(facts.st_mode) &&
           facts.st_ino == server.inode;
}

static void leave_server(void) {
    if (owns_socket()) close(server.socket);
    server.socket = -1;
}

static void before_fork(void) { pthread_mutex_lock(&lock); }
static void after_fork_in_parent(void) { pthread_mutex_unlock(&lock); }
static void after_fork_in_child(void) {
    leave_server();
    pthread_mutex_unlock(&lock);
}

// At load time, because the library's name may be relative to a folder that the host later leaves.
__attribute__((constructor)) static void find_helper(void) {
    pthread_atfork(before_fork, after_fork_in_parent, after_fork_in_child);
    Dl_info library;
    if (!dladdr(path, &library) || !realpath(library.dli_fname, path)) return;
    char *name = strrchr(path, '/') + 1;
    (void)snprintf(name, sizeof path - (size_t)(name - path), "weftcl/weftcl-compiler");
}

const char *helper_path(void) { return path; }

static void close_keeping_errno(int descriptor) {
    int error = errno;
    if (descriptor >= 0) close(descriptor);
    errno = error;
}

static bool open_socket_pair(int type, int *ours, int *theirs) {
    int ends[2];
    if (socketpair(AF_UNIX, type | SOCK_CLOEXEC, 0, ends) != 0) return false;
    *ours = file_keep(ends[0]);
    *theirs = file_keep(ends[1]);
    if (*ours >= 0 && *theirs >= 0) return true;
    close_keeping_errno(*ours);
    close_keeping_errno(*theirs);
    return false;
}

typedef struct Spawn {
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    int error;
} Spawn;

// The helper gets the socket and no other descriptor or signal setting of the host's. A process group of its own keeps
// the terminal's signals from it, and the host's session keeps it under the user's priority.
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
           posix_spawn_file_actions_addopen(&spawn->actions, STDIN_FILENO, "/dev/null", O_RDWR, 0) == 0 &&
           posix_spawn_file_actions_adddup2(&spawn->actions, STDIN_FILENO, STDOUT_FILENO) == 0 &&
           posix_spawn_file_actions_adddup2(&spawn->actions, STDIN_FILENO, STDERR_FILENO) == 0;
}

// The environment is empty, so that the host's LD_PRELOAD and its like do not reach the helper.
static int run_starter(void *argument) {
    Spawn *spawn = argument;
    pid_t helper = 0;
    spawn->error = posix_spawn(&helper, path, &spawn->actions, &spawn->attributes, (char *[]){path, "serve", NULL},
                               (char *[]){NULL});
    return 0;
}

// A child of the host would raise SIGCHLD and show up in wait(). So a short-lived starter spawns the helper and
// leaves it an orphan. The starter has no exit signal, which hides it from both, and it borrows the host's memory
// while this thread is suspended, which costs nothing however large the host is.
static int spawn_orphan(Spawn *spawn) {
    char *stack =
        mmap(NULL, STARTER_STACK_SIZE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_STACK, -1, 0);
    if (stack == MAP_FAILED) return errno;
    sigset_t all, previous;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &previous);
    pid_t starter = clone_unobserved(run_starter, stack + STARTER_STACK_SIZE, CLONE_VM | CLONE_VFORK, spawn);
    if (starter < 0)
        spawn->error = errno;
    else
        waitpid(starter, NULL, __WCLONE);
    pthread_sigmask(SIG_SETMASK, &previous, NULL);
    munmap(stack, STARTER_STACK_SIZE);
    return spawn->error;
}

static bool start_server(void) {
    int ours = -1, theirs = -1;
    if (!open_socket_pair(SOCK_SEQPACKET, &ours, &theirs)) return false;
    Spawn spawn = {0};
    posix_spawn_file_actions_init(&spawn.actions);
    posix_spawnattr_init(&spawn.attributes);
    int error = prepare_spawn(&spawn, theirs) ? spawn_orphan(&spawn) : ENOMEM;
    posix_spawnattr_destroy(&spawn.attributes);
    posix_spawn_file_actions_destroy(&spawn.actions);
    close(theirs);

    struct stat facts;
    if (error || fstat(ours, &facts) != 0) {
        close(ours);
        errno = error;
        return false;
    }
    server.socket = ours;
    server.inode = facts.st_ino;
    server.user = geteuid();
    return true;
}

// A host that may not search its own folder sends none, and then finds no header by a relative path.
static bool hand_over(int connection) {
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
    bool sent = TEMP_FAILURE_RETRY(sendmsg(server.socket, &packet, MSG_NOSIGNAL)) == 1;
    close_keeping_errno(descriptors[1]);
    return sent;
}

static int connect_locked(void) {
    // A host that gave up its privileges must not keep them in the helper.
    if (!owns_socket() || server.user != geteuid()) leave_server();
    int ours = -1, theirs = -1;
    if (!open_socket_pair(SOCK_STREAM, &ours, &theirs)) return -1;
    bool sent = server.socket >= 0 && hand_over(theirs);
    if (!sent) {
        leave_server();
        sent = start_server() && hand_over(theirs);
    }
    close_keeping_errno(theirs);
    if (!sent) close_keeping_errno(ours);
    return sent ? ours : -1;
}

int helper_connect(void) {
    pthread_mutex_lock(&lock);
    int connection = connect_locked();
    pthread_mutex_unlock(&lock);
    return connection;
}
