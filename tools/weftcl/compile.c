// `weftcl compile` builds OpenCL C files through the driver, as a host program would, and prints their errors or saves
// a program binary. For a report, IR or assembly it runs `weftcl-compiler show` with this device's instruction set.
#include "contracts/compiler_limits.h"
#include "contracts/compiler_protocol.h"
#include "device/machine/limits.h"
#include "support/files.h"
#include "tools/weftcl/commands.h"
#include "tools/weftcl/installation.h"
#include "tools/weftcl/opencl.h"
#include "tools/weftcl/process.h"

#include <argp.h>
#include <errno.h>
#include <error.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct Compile {
    const char *options;
    const char *stage; // of `weftcl-compiler show`
    const char *kernel, *output;
    uint32_t group[3];
    int group_dimensions;
    char **files;
    Session session;
} Compile;

enum { KEY_REPORT = 256, KEY_IR, KEY_ASSEMBLY };

static const struct argp_option options[] = {
    {"build", 'b', "OPTIONS", 0, "Build options, as for clBuildProgram", 1},
    {NULL, 'D', "NAME[=VALUE]", 0, "Define a macro", 0},
    {NULL, 'I', "FOLDER", 0, "Look for headers there too", 0},
    {"output", 'o', "FILE", 0, "Write a program binary, for clCreateProgramWithBinary", 0},
    {"report", KEY_REPORT, NULL, 0, "Print how each kernel is vectorised", 2},
    {"ir", KEY_IR, NULL, 0, "Print the vectorised LLVM IR", 0},
    {"assembly", KEY_ASSEMBLY, NULL, 0, "Print the assembly", 0},
    {"kernel", 'k', "NAME", 0, "Print for that kernel alone", 3},
    {"group", 'g', "X[,Y[,Z]]", 0, "Print for launches with that local size", 0},
    {0},
};

// Adds an option whose value reaches the compiler exactly as it is.
static const char *with_option(const char *others, char letter, const char *value) {
    char *escaped = zeroed(2 * strlen(value) + 1);
    for (char *end = escaped; *value; *end++ = *value++)
        if (*value == '"' || *value == '\\') *end++ = '\\';
    return text("%s -%c \"%s\"", others, letter, escaped);
}

static bool read_group(Compile *compile, char *sizes) {
    uint64_t room = device_limits()->group_size;
    for (compile->group_dimensions = 0; compile->group_dimensions < 3; sizes++) {
        unsigned long size = strtoul(sizes, &sizes, 10);
        if (!size || size > room) return false;
        room /= size;
        compile->group[compile->group_dimensions++] = size;
        if (*sizes != ',') return !*sizes;
    }
    return false;
}

static error_t choose_stage(struct argp_state *state, const char *stage) {
    Compile *compile = state->input;
    if (compile->stage) argp_error(state, "only one of --report, --ir and --assembly can be printed");
    compile->stage = stage;
    return 0;
}

static error_t parse(int key, char *value, struct argp_state *state) {
    Compile *compile = state->input;
    switch (key) {
    case 'b': compile->options = text("%s %s", compile->options, value); return 0;
    case 'D':
    case 'I': compile->options = with_option(compile->options, (char)key, value); return 0;
    case 'o': compile->output = value; return 0;
    case 'k': compile->kernel = value; return 0;
    case 'g':
        if (!read_group(compile, value))
            argp_error(state, "'%s' is not a local size of at most %zu work-items", value, device_limits()->group_size);
        return 0;
    case KEY_REPORT: return choose_stage(state, "report");
    case KEY_IR: return choose_stage(state, "ir");
    case KEY_ASSEMBLY: return choose_stage(state, "assembly");
    case ARGP_KEY_ARGS:
        compile->files = state->argv + state->next;
        if (compile->output && compile->files[1]) argp_error(state, "--output takes one source file");
        if (!compile->stage && (compile->kernel || compile->group_dimensions))
            argp_error(state, "--kernel and --group need --report, --ir or --assembly");
        return 0;
    case ARGP_KEY_NO_ARGS: argp_error(state, "a source file is needed"); return 0;
    default: return ARGP_ERR_UNKNOWN;
    }
}

static ByteSpan read_source(const char *path, struct stat *status) {
    ByteSpan source = {0};
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file >= 0 && !fstat(file, status) && !S_ISREG(status->st_mode)) {
        error(0, 0, "%s is not a regular file", path);
    } else if (status->st_size > SOURCE_LIMIT_MIB << 20) {
        error(0, 0, "%s is larger than the limit of %d MiB", path, SOURCE_LIMIT_MIB);
    } else {
        source.size = status->st_size;
        source.data = file < 0 ? NULL : file_read(file, source.size);
        if (!source.data) error(0, errno, "cannot read %s", path);
    }
    if (file >= 0) close(file);
    return source;
}

// Prints the build log with the file's path in place of SOURCE_NAME, so that editors can jump to FILE:LINE:COLUMN.
static void print_log(const char *log, const char *path) {
    if (*log && !strstr(log, SOURCE_NAME ":")) (void)fprintf(stderr, "%s: ", path);
    for (const char *name; (name = strstr(log, SOURCE_NAME ":")); log = name + strlen(SOURCE_NAME))
        (void)fprintf(stderr, "%.*s%s", (int)(name - log), log, path);
    (void)fputs(log, stderr);
}

// Checks the limits that the driver would otherwise enforce only at a launch.
static bool fits_device(const Session *session, cl_program program, const char *name, const char *path) {
    const Limits *limits = device_limits();
    cl_kernel kernel = cl.CreateKernel(program, name, NULL);
    cl_ulong local = 0;
    size_t group[3] = {0};
    cl.GetKernelWorkGroupInfo(kernel, session->device, CL_KERNEL_LOCAL_MEM_SIZE, sizeof local, &local, NULL);
    cl.GetKernelWorkGroupInfo(kernel, session->device, CL_KERNEL_COMPILE_WORK_GROUP_SIZE, sizeof group, group, NULL);
    if (local > limits->local_memory_size)
        (void)fprintf(stderr,
                      "%s: error: kernel '%s' needs %" PRIu64 " bytes of local memory, and the limit is %" PRIu64 "\n",
                      path, name, local, limits->local_memory_size);
    else if ((unsigned __int128)group[0] * group[1] * group[2] > limits->group_size)
        (void)fprintf(stderr,
                      "%s: error: kernel '%s' requires groups of %zu x %zu x %zu, and the limit is %zu work-items\n",
                      path, name, group[0], group[1], group[2], limits->group_size);
    else
        return true;
    return false;
}

static bool check_kernels(const Compile *compile, cl_program program, const char *path) {
    bool all_fit = true, has_chosen = !compile->kernel;
    char *names = QUERY_TEXT(cl.GetProgramInfo, program, CL_PROGRAM_KERNEL_NAMES);
    for (const char *name; (name = strsep(&names, ";")) && *name;) {
        all_fit &= fits_device(&compile->session, program, name, path);
        has_chosen = has_chosen || !strcmp(name, compile->kernel);
    }
    if (!has_chosen) error(0, 0, "%s has no kernel '%s'", path, compile->kernel);
    return all_fit && has_chosen;
}

static void write_binary(cl_program program, const char *path, const struct stat *source) {
    struct stat old;
    if (!stat(path, &old) && old.st_dev == source->st_dev && old.st_ino == source->st_ino)
        error(EXIT_FAILURE, 0, "the binary would replace its source, %s", path);
    size_t size = 0;
    cl.GetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL);
    unsigned char *bytes = zeroed(size);
    cl.GetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof bytes, (void *)&bytes, NULL);
    FILE *file = fopen(path, "we");
    if (!file || fwrite(bytes, size, 1, file) != 1 || fclose(file)) error(EXIT_FAILURE, errno, "cannot write %s", path);
}

// Prints the variant for the commonest launch: no offset, and buffers of an ordinary size that do not overlap.
static bool print_stage(const Compile *compile, const char *path, const char *build_options) {
    enum {
        USUAL = WEFT_ASSUME_SMALL_IDS | WEFT_ASSUME_SMALL_BUFFERS | WEFT_ASSUME_DISJOINT_BUFFERS | WEFT_ASSUME_NO_OFFSET
    };
    char *words[16] = {installed(COMPILER_FILE), "show"}, **end = words + 2;
    *end++ = text("--isa=%s", device_limits()->isa);
    *end++ = text("--width=%u", device_limits()->forced_width);
    *end++ = text("--assumptions=%d", USUAL);
    *end++ = text("--build=%s -w", build_options); // the build has printed the warnings already
    if (compile->kernel) *end++ = text("--kernel=%s", compile->kernel);
    if (compile->group_dimensions) {
        const uint32_t *group = compile->group;
        *end++ = text("--group=%u,%u,%u", group[0], group[1], group[2]);
        // The dimensions that are left out have an extent of one.
        *end++ = text("--extent=%.*s", 2 * compile->group_dimensions - 1,
                      text("%d,%d,%d", WEFT_EXTENT_ANY, WEFT_EXTENT_ANY, WEFT_EXTENT_ANY));
    }
    *end++ = "--";
    *end++ = (char *)compile->stage;
    *end = (char *)path;
    return supervise_program(words) == EXIT_SUCCESS;
}

static bool compile_file(Compile *compile, const char *path) {
    struct stat status = {0};
    ByteSpan source = read_source(path, &status);
    if (!source.data) return false;
    const char *build_options = with_option(compile->options, 'I', folder_of(path));
    cl_program program;
    print_log(build_source(&compile->session, source.data, source.size, build_options, &program), path);
    if (!program || !check_kernels(compile, program, path)) return false;
    if (compile->output) write_binary(program, compile->output, &status);
    return !compile->stage || print_stage(compile, path, build_options);
}

int compile_command(int argc, char **argv) {
    static const struct argp parser = {
        .options = options,
        .parser = parse,
        .args_doc = "FILE.cl...",
        .doc = "Builds each file as clBuildProgram would, and prints its errors and warnings."};
    Compile compile = {.options = "", .group = {1, 1, 1}};
    argp_parse(&parser, argc, argv, 0, NULL, &compile);
    select_driver();
    const char *failure = open_loader(true);
    if (failure) error(EXIT_FAILURE, 0, "%s", failure);
    cl_platform_id platform;
    if (cl.GetPlatformIDs(1, &platform, NULL) || !open_session(&compile.session, platform))
        error(EXIT_FAILURE, 0, "the driver does not start; `weftcl doctor` says why");

    bool all_passed = true;
    for (char **path = compile.files; *path; path++) all_passed &= compile_file(&compile, *path);
    return all_passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
