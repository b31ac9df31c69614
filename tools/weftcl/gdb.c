// `weftcl gdb` starts gdb on a host program, with this driver selected, kernels built for debugging, and the commands
// of weftcl-gdb.py loaded.
#include "tools/weftcl/commands.h"
#include "tools/weftcl/installation.h"
#include "tools/weftcl/process.h"
#include "tools/weftcl/text.h"

#include <argp.h>

// How many words this file adds to those of the user.
enum { OWN_WORDS = 8 };
enum { KEY_CHECK = 256, KEY_EVALUATE, KEY_BATCH };

static const struct argp_option options[] = {
    {"check", KEY_CHECK, NULL, 0, "Also look for faults in kernels, and stop at each", 0},
    {"ex", KEY_EVALUATE, "COMMAND", 0, "Have gdb run the command; may be repeated", 0},
    {"command", 'x', "FILE", 0, "Have gdb run the commands in the file", 0},
    {"batch", KEY_BATCH, NULL, 0, "Leave gdb after those commands", 0},
    {0},
};

static void add(char ***end, char *word) { *(*end)++ = word; }

static error_t parse(int key, char *value, struct argp_state *state) {
    char ***end = state->input;
    switch (key) {
    case KEY_CHECK:
        put_setting(SETTING_CHECK, "1");
        add_to_setting(SETTING_ON_FAULT, "stop");
        return 0;
    case KEY_EVALUATE:
    case 'x':
        add(end, key == 'x' ? "-x" : "-ex");
        add(end, value);
        return 0;
    case KEY_BATCH: add(end, "-batch"); return 0;
    case ARGP_KEY_ARGS:
        add(end, "--args");
        while (state->next < state->argc) add(end, state->argv[state->next++]);
        return 0;
    case ARGP_KEY_NO_ARGS: argp_error(state, "a program is needed"); return 0;
    default: return ARGP_ERR_UNKNOWN;
    }
}

int gdb_command(int argc, char **argv) {
    static const struct argp parser = {.options = options,
                                       .parser = parse,
                                       .args_doc = "[--] PROGRAM [ARGUMENT...]",
                                       .doc = "Starts gdb on a program, ready to stop in its kernels."};
    // --ex=COMMAND becomes two words.
    char **words = (char **)zeroed((2 * argc + OWN_WORDS) * sizeof *words), **end = words;
    add(&end, "gdb");
    add(&end, "-quiet");
    // Kernels are loaded long after the program starts.
    add(&end, "-ex=set breakpoint pending on");
    add(&end, "-x");
    add(&end, installed(GDB_SCRIPT_FILE));
    // gdb's users write its options with one dash.
    argp_parse(&parser, argc, argv, ARGP_IN_ORDER | ARGP_LONG_ONLY, NULL, (void *)&end);
    select_driver();
    put_setting(SETTING_DEBUG, "1");
    exec_program(words);
}
