// Starts another program for the `weftcl` command, either in place of this process or as a child that gets this
// process's signals.
#include "tools/weftcl/process.h"

#include "support/allocate.h"

#include <errno.h>
#include <error.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum { EXIT_CANNOT_RUN = 126, EXIT_NOT_FOUND = 127, EXIT_BY_SIGNAL = 128 };

void exec_program(char *const *arguments) {
    execvp(arguments[0], arguments);
    int status = errno == ENOENT ? EXIT_NOT_FOUND : EXIT_CANNOT_RUN;
    error(0, errno, "cannot run %s", arguments[0]);
    _exit(status);
}

static int wait_and_pass_signals(pid_t child, const sigset_t *signals) {
    for (int status;;) {
        siginfo_t received;
        if (sigwaitinfo(signals, &received) < 0) continue;
        if (received.si_signo == SIGCHLD) {
            if (waitpid(child, &status, WNOHANG) == child) return status;
        } else if (received.si_code != SI_KERNEL || received.si_signo == SIGHUP) {
            // The keyboard's signals have reached the child already.
            kill(child, received.si_signo);
        }
    }
}

int supervise_program(char *const *arguments) {
    static const int watched[] = {SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2};
    sigset_t signals, original;
    sigemptyset(&signals);
    for (size_t i = 0; i < COUNT_OF(watched); i++) sigaddset(&signals, watched[i]);
    sigprocmask(SIG_BLOCK, &signals, &original);
    // If our parent left SIGCHLD ignored, the child's status would be lost.
    (void)signal(SIGCHLD, SIG_DFL);

    (void)fflush(stdout);
    pid_t child = fork();
    if (child < 0) error(EXIT_CANNOT_RUN, errno, "cannot run %s", arguments[0]);
    if (child == 0) {
        // A test runner that kills this command at a time limit means to kill the program.
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        sigprocmask(SIG_SETMASK, &original, NULL);
        exec_program(arguments);
    }
    int status = wait_and_pass_signals(child, &signals);
    sigprocmask(SIG_SETMASK, &original, NULL);
    if (WIFEXITED(status)) return WEXITSTATUS(status);
    // Report the signal, as a shell would.
    if (WTERMSIG(status) != SIGINT && WTERMSIG(status) != SIGPIPE)
        error(0, 0, "%s: %s", arguments[0], strsignal(WTERMSIG(status)));
    return EXIT_BY_SIGNAL + WTERMSIG(status);
}
