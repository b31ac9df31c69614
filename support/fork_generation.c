// Counts forks, with a pthread_atfork handler that runs in the child.
#include "support/fork_generation.h"

#include <pthread.h>

unsigned fork_generation;

static void count_fork(void) { fork_generation++; }

__attribute__((constructor)) static void prepare_for_fork(void) { pthread_atfork(NULL, NULL, count_fork); }
