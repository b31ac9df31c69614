// The entry point of the `weftcl` command, which picks a sub-command and runs it. docs/reference/command.md is its
// manual page.
#include "support/allocate.h"
#include "tools/weftcl/commands.h"
#include "tools/weftcl/text.h"

#include <argp.h>
#include <errno.h>
#include <error.h>
#include <stdio.h>
#include <string.h>

typedef struct Command {
    const char *name, *summary;
    int (*run)(int argc, char **argv);
} Command;

static const Command commands[] = {
    {"run", "Run a program on this driver alone", run_command},
    {"replay", "Run captured launches on any driver, and time them", replay_command},
    {"gdb", "Start gdb on a program, ready for its kernels", gdb_command},
    {"doctor", "Show the machine, run a kernel, and explain what is wrong", doctor_command},
    {"compile", "Check kernels, and show or save the result", compile_command},
    {"cache", "Show or clear the kernel cache", cache_command},
};

static error_t parse(int key, char *word, struct argp_state *state) {
    if (key == ARGP_KEY_NO_ARGS) argp_error(state, "a command is needed");
    if (key != ARGP_KEY_ARG) return ARGP_ERR_UNKNOWN;
    const Command *command = commands;
    while (command < commands + COUNT_OF(commands) && strcmp(word, command->name)) command++;
    if (command == commands + COUNT_OF(commands)) argp_error(state, "there is no command '%s'", word);

    char **arguments = state->argv + state->next - 1;
    program_invocation_name = arguments[0] = text("weftcl %s", word);
    *(int *)state->input = command->run(state->argc - state->next + 1, arguments);
    state->next = state->argc;
    return 0;
}

int main(int argc, char **argv) {
    argp_program_version = "weftcl (WeftCL) " WEFTCL_VERSION;
    argp_err_exit_status = EXIT_USAGE;
    program_invocation_name = argv[0] = "weftcl";

    struct argp_option help[COUNT_OF(commands) + 3] = {{.doc = "Commands:"}};
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        help[i + 1] = (struct argp_option){
            .name = commands[i].name, .flags = OPTION_DOC | OPTION_NO_USAGE, .doc = commands[i].summary};
    help[COUNT_OF(commands) + 1] = (struct argp_option){.doc = "Options:", .group = -1};
    const struct argp parser = {.options = help,
                                .parser = parse,
                                .args_doc = "COMMAND [ARGUMENT...]",
                                .doc = "Works with WeftCL, an OpenCL driver for the CPU."
                                       "\vEach command has its own --help. `man weftcl` has the details."};
    int status = EXIT_FAILURE;
    argp_parse(&parser, argc, argv, ARGP_IN_ORDER, NULL, &status);
    if (fflush(stdout) || ferror(stdout)) error(EXIT_FAILURE, errno, "cannot write the output");
    return status;
}
