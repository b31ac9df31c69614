// The entry point of weftcl-compiler. The driver runs its command `serve`. The commands `show` and `passes` are for
// people who work on the compiler, and for its tests.
#include "compiler/main/pass_command.h"
#include "compiler/main/server.h"
#include "compiler/main/show_command.h"
#include "contracts/compiler_limits.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(int argc, char **argv) {
    const char *command = argc > 1 ? argv[1] : "";
    // After an upgrade, a driver of another build may start this program with other arguments. It is served all the
    // same, so that the build id in the reply tells it of the mismatch.
    if (strcmp(command, "serve") == 0)
        return run_server(argc > 2 ? strtoul(argv[2], NULL, 10) : MEMORY_LIMIT_MIB,
                          argc > 3 ? (int)strtol(argv[3], NULL, 10) : IDLE_MILLISECONDS);
    if (strcmp(command, "show") == 0) return run_show_command(argc - 1, argv + 1);
    if (strcmp(command, "passes") == 0) return run_pass_command(argc - 1, argv + 1);
    (void)fputs("weftcl-compiler is a private part of WeftCL, which starts it when needed.\n"
                "  weftcl-compiler show     compiles a source file and prints one of the stages\n"
                "  weftcl-compiler passes   runs chosen passes on textual IR\n",
                stderr);
    return 2;
}
