// `weftcl gdb` starts gdb on a host program, with this driver selected, kernels built for debugging, and the commands
// of weftcl-gdb.py loaded. Every option that is not its own goes to gdb.
#include "support/allocate.h"
#include "tools/weftcl/commands.h"
#include "tools/weftcl/installation.h"
#include "tools/weftcl/process.h"
#include "tools/weftcl/text.h"

#include <argp.h>
#include <string.h>

// How many words this file adds to those of the user.
enum { OWN_WORDS = 8 };
enum { KEY_CHECK = 256, KEY_AT, KEY_KERNEL, KEY_LAUNCH, KEY_FOR_GDB };

static const struct argp_option options[] = {
    {"at", KEY_AT, "PLACE", 0, "Run to a work-item, such as 'blur 1023,511' or 'blur.cl:12 launch 3 7,0'", 0},
    {"check", KEY_CHECK, NULL, 0, "Also look for faults in kernels, and stop at each", 0},
    {"kernel", KEY_KERNEL, "PATTERNS", 0, "Debug only kernels with these names, such as 'blur,gemm*'", 0},
    {"launch", KEY_LAUNCH, "NUMBERS", 0, "Debug only these launches of each kernel, such as 1,5-7,10-", 0},
    {"for-gdb", KEY_FOR_GDB, "WORD", OPTION_HIDDEN, NULL, 0},
    {0},
};

// gdb's options whose value may be the next word, which is then not the program.
static const char *const options_with_values[] = {"annotate",
                                                  "b",
                                                  "baud",
                                                  "c",
                                                  "cd",
                                                  "command",
                                                  "core",
                                                  "d",
                                                  "D",
                                                  "data-directory",
                                                  "directory",
                                                  "e",
                                                  "early-init-command",
                                                  "early-init-eval-command",
                                                  "eiex",
                                                  "eix",
                                                  "eval-command",
                                                  "ex",
                                                  "exec",
                                                  "i",
                                                  "iex",
                                                  "init-command",
                                                  "init-eval-command",
                                                  "interpreter",
                                                  "ix",
                                                  "l",
                                                  "p",
                                                  "pid",
                                                  "s",
                                                  "se",
                                                  "symbols",
                                                  "t",
                                                  "tty",
                                                  "ui",
                                                  "x"};

// As in gdb, an option may have one dash or two, and may be shortened.
static bool is_option(const char *word, const char *name) {
    enum { SHORTEST_ABBREVIATION = 3 };
    word += strspn(word, "-");
    size_t length = strcspn(word, "=");
    return !strncmp(word, name, length) && (!name[length] || length >= SHORTEST_ABBREVIATION);
}

static bool is_own(const char *word, bool *has_value) {
    for (const struct argp_option *option = options; option->name; option++) {
        *has_value = option->arg;
        if (is_option(word, option->name)) return true;
    }
    *has_value = false;
    for (size_t i = 0; i < COUNT_OF(options_with_values); i++) *has_value |= is_option(word, options_with_values[i]);
    return is_option(word, "help") || is_option(word, "usage") || is_option(word, "?") || is_option(word, "V");
}

// Turns each of gdb's words into a value of --for-gdb, since argp refuses an option that it does not know.
static void mark_words_for_gdb(char **word) {
    for (; *word && **word == '-' && strcmp(*word, "--") != 0; word++) {
        if (is_option(*word, "args")) {
            *word = "--";
            return;
        }
        bool has_value, is_for_gdb = !is_own(*word, &has_value);
        bool takes_next = has_value && !strchr(*word, '=') && word[1];
        if (is_for_gdb) *word = text("--for-gdb=%s", *word);
        word += takes_next;
        if (is_for_gdb && takes_next) *word = text("--for-gdb=%s", *word);
    }
}

typedef struct Words {
    char **end;
    bool has_gdb_options;
} Words;

static void add(Words *words, char *word) { *words->end++ = word; }

static error_t choose(const struct argp_state *state, Setting setting, const char *value, const char *what) {
    if (!*value || !setting_accepts(setting, value)) argp_error(state, "'%s' is not a list of %s", value, what);
    put_setting(setting, value);
    return 0;
}

static error_t parse(int key, char *value, struct argp_state *state) {
    Words *words = state->input;
    switch (key) {
    case KEY_CHECK:
        put_setting(SETTING_CHECK, "1");
        add_to_setting(SETTING_ON_FAULT, "stop");
        return 0;
    case KEY_AT: add(words, text("-ex=weftcl at %s", value)); return 0;
    case KEY_KERNEL: return choose(state, SETTING_DEBUG_KERNELS, value, "kernels, such as 'blur,gemm*'");
    case KEY_LAUNCH: return choose(state, SETTING_DEBUG_LAUNCHES, value, "launches, such as 1,5-7,10-");
    case KEY_FOR_GDB:
        add(words, value);
        words->has_gdb_options = true;
        return 0;
    case ARGP_KEY_ARGS:
        add(words, "--args");
        while (state->next < state->argc) add(words, state->argv[state->next++]);
        return 0;
    case ARGP_KEY_NO_ARGS:
        // An option may name a process or a core file, and an editor names the program later.
        if (!words->has_gdb_options) argp_error(state, "a program is needed");
        return 0;
    default: return ARGP_ERR_UNKNOWN;
    }
}

// In the C locale, gdb 16's own -x refuses a script whose path is not ASCII. So Python gets the path's bytes.
static char *option_to_load(const char *script) {
    const char *bytes = "";
    for (; *script; script++) bytes = text("%s\\x%02x", bytes, (unsigned char)*script);
    return text("-ex=python __import__('runpy').run_path(__import__('os').fsdecode(b'%s'))", bytes);
}

int gdb_command(int argc, char **argv) {
    static const struct argp parser = {
        .options = options,
        .parser = parse,
        .args_doc = "[--] PROGRAM [ARGUMENT...]",
        .doc = "Starts gdb on a program, ready to stop in its kernels."
               "\vAll other options are gdb's, such as -ex COMMAND, -p PID, -c CORE and --interpreter=mi."};
    char **all = (char **)zeroed((argc + OWN_WORDS) * sizeof *all);
    Words words = {.end = all};
    add(&words, "gdb");
    add(&words, "-quiet");
    // Kernels are loaded long after the program starts.
    add(&words, "-ex=set breakpoint pending on");
    add(&words, option_to_load(installed(GDB_SCRIPT_FILE)));
    mark_words_for_gdb(argv + 1);
    argp_parse(&parser, argc, argv, ARGP_IN_ORDER | ARGP_LONG_ONLY, NULL, &words);
    select_driver();
    put_setting(SETTING_DEBUG, "1");
    exec_program(all);
}
