// Lets the program link until the compiler's core is there. Delete this file then.
#include "compiler/job.h"

__attribute__((weak)) bool compile_kernel(Job *job) { return job && false; }
__attribute__((weak)) int run_pass_command(int argc, char **argv) { return argc || argv; }
__attribute__((weak)) bool target_open(Target *target, const char *name, bool optimise) {
    return target && name && optimise && false;
}
