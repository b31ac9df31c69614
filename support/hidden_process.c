// Runs a function in a child process that is hidden from the host program. The child is cloned without an exit signal,
// so it raises no SIGCHLD and wait() does not see it. As with vfork(), it shares the parent's memory, which costs
// nothing however large the host program is.
#include "support/hidden_process.h"

#include <errno.h>
#include <sched.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

enum { STACK_SIZE = 256 << 10 };

typedef struct Call {
    int (*function)(void *);
    void *data;
} Call;

// Returning would end only the thread. For that, QEMU takes a lock that stays held for ever in the child, if the parent
// was creating a thread as it forked.
static int call_and_exit(void *argument) {
    const Call *call = argument;
    return (int)syscall(SYS_exit_group, call->function(call->data));
}

bool call_in_hidden_process(int (*function)(void *), void *data) {
    char *stack = mmap(NULL, STACK_SIZE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_STACK, -1, 0);
    if (stack == MAP_FAILED) return false;
    sigset_t all, previous;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &previous);
    Call call = {function, data};
    const int flags = CLONE_VM | CLONE_VFORK;
    pid_t child = clone_unobserved(call_and_exit, stack + STACK_SIZE, flags, &call);
    // QEMU, which runs containers of other architectures, knows only ordinary children.
    if (child < 0 && errno == EINVAL)
        child = clone_unobserved(call_and_exit, stack + STACK_SIZE, flags | SIGCHLD, &call);
    int error = errno;
    if (child > 0) waitpid(child, NULL, __WALL);
    pthread_sigmask(SIG_SETMASK, &previous, NULL);
    munmap(stack, STACK_SIZE);
    errno = error;
    return child > 0;
}
