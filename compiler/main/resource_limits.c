// Keeps a request within its allowance by the system's resource limits, which this program inherits from the host.
#include "compiler/main/resource_limits.h"

#include "contracts/compiler_limits.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/param.h>
#include <unistd.h>

static struct rlimit limit_on(int resource) {
    struct rlimit limit = {RLIM_INFINITY, RLIM_INFINITY};
    getrlimit(resource, &limit);
    return limit;
}

Allowance allowance_within(rlim_t memory) {
    // At the hard limit, the system kills without saying why.
    struct rlimit time = limit_on(RLIMIT_CPU);
    rlim_t seconds = MIN(time.rlim_cur, MAX(time.rlim_max, 2) - 1);
    rlim_t hosts_memory = MIN(limit_on(RLIMIT_DATA).rlim_cur, limit_on(RLIMIT_AS).rlim_cur);
    return (Allowance){.seconds = MIN(seconds, TIME_LIMIT_SECONDS),
                       .memory = MIN(memory, hosts_memory),
                       .stack = MIN(limit_on(RLIMIT_STACK).rlim_max, (rlim_t)STACK_LIMIT_MIB << 20)};
}

static void set_limit(int resource, rlim_t value) {
    rlim_t hard = limit_on(resource).rlim_max;
    setrlimit(resource, &(struct rlimit){MIN(value, hard), hard});
}

// If the machine or the container runs out of memory, the system should end this process rather than the host.
static void volunteer_for_killing(void) {
    int score = open("/proc/self/oom_score_adj", O_WRONLY);
    if (score < 0) return;
    dprintf(score, "1000");
    close(score);
}

void allowance_impose(const Allowance *allowance) {
    set_limit(RLIMIT_CPU, allowance->seconds);
    set_limit(RLIMIT_DATA, allowance->memory);
    set_limit(RLIMIT_STACK, allowance->stack);
    set_limit(RLIMIT_CORE, 0);
    // This would bind the linker's files, though they are in memory.
    set_limit(RLIMIT_FSIZE, RLIM_INFINITY);
    volunteer_for_killing();
}
